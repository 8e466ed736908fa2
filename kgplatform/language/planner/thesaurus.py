"""Looks words up in english/thesaurus.toml."""

from collections import defaultdict
from functools import cache, lru_cache

from kgplatform.language.english.dictionary import family, lemmas, stem
from kgplatform.language.english.spelling import numberless
from kgplatform.language.planner.tokens import english

_CACHED = 20_000


@lru_cache(maxsize=_CACHED)
def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, lemmas(text)))


@cache
def listed(name: str) -> frozenset[str]:
    """The stems of one of its plain lists."""
    return frozenset(stem(phrase.strip()) for phrase in english("thesaurus")[name].split(","))


@lru_cache(maxsize=_CACHED)
def relations_of(text: str) -> frozenset[tuple[int, int]]:
    """The lines of relations that have this phrase, each with its side of the bar."""
    for spellings in (stems(text), () if " " in text else family(text)):
        if found := [place for each in spellings for place in _relations().get(each, ())]:
            return frozenset(found)
    return frozenset()


def relation_lines(text: str) -> set[int]:
    """On either side of the bar."""
    return {line for line, _ in relations_of(text)}


def kinds_of(text: str) -> set[int]:
    """The lines of kinds that have this noun. Stems would make a product of a producer."""
    return {line for each in lemmas(text) for line in _kinds().get(_singular(each), ())}


def _singular(phrase: str) -> str:
    return " ".join(map(numberless, phrase.split()))


@cache
def _kinds() -> dict[str, set[int]]:
    lines = defaultdict(set)
    for number, line in enumerate(english("thesaurus")["kinds"].strip().splitlines()):
        for phrase in line.split(","):
            lines[_singular(phrase)].add(number)
    return dict(lines)


@cache
def _relations() -> dict[str, set[tuple[int, int]]]:
    places = defaultdict(set)
    for number, line in enumerate(english("thesaurus")["relations"].strip().splitlines()):
        for side, phrases in enumerate(line.split("|")):
            for phrase in phrases.split(","):
                places[stem(phrase.strip())].add((number, side))
    return dict(places)
