"""Merges the spellings of each medical condition, and finds which are kinds of another."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeAlias

import snowballstemmer

from kgplatform.author.trials.records import Trial
from kgplatform.language.english.spelling import folded

# The stems of a name, in any order, since MeSH writes "Obesity, Morbid".
Words: TypeAlias = frozenset[str]

_FILLERS = {"the", "of", "and", "with", "in"}
_NEGATIONS = {"non", "not", "no", "without", "or"}
_ABBREVIATION = re.compile(r" *\([A-Z][A-Za-z0-9-]*[A-Z0-9]s?\)")
_LIST = re.compile(r" (?:and/or|and|or|&) |[/;]", re.IGNORECASE)


@cache
def words(name: str) -> Words:
    """
    >>> words("Morbidly Obese") == words("Obesity, Morbid")
    True
    """
    # The stemmer keeps state, so threads cannot share one.
    stems = snowballstemmer.stemmer("english").stemWords(folded(name).split())
    return frozenset(stems) - _FILLERS


class Conditions:
    """Identifies conditions. A study's MeSH terms add none, as they include mere mentions.

    They say that "Type 2 Diabetes" is "Diabetes Mellitus, Type 2", and that "Flu or Gout" is two.
    """

    def __init__(self, trials: Sequence[Trial]) -> None:
        indexings = [trial.condition_mesh for trial in trials]
        self._in_mesh = {words(term) for each in indexings for term in each.terms + each.ancestors}
        fuller: dict[Words, set[Words]] = defaultdict(set)
        for trial in trials:
            terms = set(map(words, trial.condition_mesh.terms))
            for own in set(map(words, self._names(trial))) - self._in_mesh:
                fuller[own] |= {t for t in terms if len(t - own) == 1 and _narrows(t, own)}
        self._meant = {own: terms.pop() for own, terms in fuller.items() if len(terms) == 1}

    def of(self, trial: Trial) -> list[tuple[Words, str]]:
        """Each condition's identity and spelling."""
        return [(self._meant.get(words(name), words(name)), name) for name in self._names(trial)]

    def _names(self, trial: Trial) -> Iterator[str]:
        for typed in trial.conditions:
            name = _ABBREVIATION.sub("", typed).strip() or typed
            parts = [part.strip() for part in _LIST.split(name)]
            if words(name) not in self._in_mesh and self._in_mesh.issuperset(map(words, parts)):
                yield from filter(words, parts)
            elif words(name):
                yield name


def broader(conditions: Sequence[Words]) -> Iterator[tuple[Words, Words]]:
    """Pairs like "Metastatic Melanoma" and "Melanoma": the first only adds words."""
    by_word = defaultdict(list)
    for condition in conditions:
        by_word[max(condition)].append(condition)
    for condition in conditions:
        for word in sorted(condition):
            yield from ((condition, other) for other in by_word[word] if _narrows(condition, other))


def _narrows(narrow: Words, broad: Words) -> bool:
    return narrow > broad and (narrow - broad).isdisjoint(_NEGATIONS)
