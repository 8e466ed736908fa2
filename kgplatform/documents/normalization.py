"""Merges the many spellings that a model gives to a type or a predicate.

The embedder, the dictionary and the rules of grammar are English, and judge only English phrases.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from kgplatform.documents.wording import Words, english_among, phrase_words
from kgplatform.language.english.dictionary import entries
from kgplatform.language.linking.keys import word_key
from kgplatform.store.write.diff import Embeds

_SAME_TYPE, _SAME_PREDICATE = 0.8, 0.92
_BE, _HAVE = {"is", "are", "was", "were", "been"}, {"has", "have", "had"}
_ARTICLES = {"a", "an", "the"}
# Later ones belong to rare senses: to father a child is also to mother it.
_COMMON_SYNONYMS = 3
# WordNet has one of each as a kind of the other, but models use them for the same things.
_SYNONYMS = [{"company", "corporation"}, {"disease", "illness"}, {"drug", "medication"}]


class Phrases:
    """The types, or the predicates, that each chunk uses."""

    def __init__(self, by_chunk: Iterable[Iterable[str]], embedder: Embeds | None) -> None:
        used = [[phrase for phrase in phrases if phrase_words(phrase)] for phrases in by_chunk]
        self.counts = Counter(phrase for phrases in used for phrase in phrases)
        self._english = english_among(used)
        english = sorted(self._english) if embedder else []
        vectors = embedder.embed(list(map(" ".join, english))) if embedder and english else ()
        self._vectors = dict(zip(english, vectors, strict=True))

    def is_english(self, phrase: str) -> bool:
        return phrase_words(phrase) in self._english

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two phrases. If the embedder cannot judge, it is 1 or 0: equal or not."""
        one, other = phrase_words(first), phrase_words(second)
        if one == other or one not in self._vectors or other not in self._vectors:
            return float(one == other)
        return float(self._vectors[one] @ self._vectors[other])


def clustered_types(types: Phrases) -> dict[str, str]:
    """Map each spelling of a type to its label, such as ChemicalElement."""
    leaders = _clustered(types, _singular, _SAME_TYPE)
    return _spelt(leaders, lambda words: "".join(map(str.title, words)))


def clustered_predicates(predicates: Phrases) -> dict[str, str]:
    """Map each spelling to its type, such as BORN_IN. "Founded by" never joins "founded"."""
    leaders = _clustered(predicates, _predicate_key, _SAME_PREDICATE)
    return _spelt(leaders, lambda words: "_".join(words).upper())


def _singular(words: Iterable[str]) -> Words:
    return tuple(word_key(word) if word.isalpha() else word for word in words)


def _predicate_key(words: Words) -> Hashable:
    *head, last = words
    is_participle = last.endswith("ed") or any(
        each.word != last and each.parts.startswith("v") and not last.endswith(("s", "ing"))
        for each in entries(last)
    )
    # "Has parent" runs opposite to "is parent", and "was beaten" to "has beaten".
    is_reversed = bool(_BE.intersection(head)) if is_participle else words[0] in _HAVE
    kept = [word for word in head if word not in _BE | _HAVE | _ARTICLES]
    if last in _ARTICLES and not kept:
        return _singular([*head, "a"])
    return is_reversed, _singular([*kept, last])


def _clustered(
    phrases: Phrases, english_key: Callable[[Words], Hashable], least: float
) -> dict[str, Words]:
    """Map each phrase to the commonest one that means the same, so that clusters cannot chain."""

    def key(phrase: str) -> Hashable:
        words = phrase_words(phrase)
        return english_key(words) if phrases.is_english(phrase) else " ".join(words)

    def are_same(first: str, second: str) -> bool:
        # To an embedder "buyer" is as near "seller" as to any synonym, so it never decides alone.
        if phrases.similarity(first, second) < least:
            return False
        one, other = phrase_words(first), phrase_words(second)
        return len(one) == len(other) and all(map(_are_synonyms, one, other))

    counts, by_key, leaders = phrases.counts, dict[Hashable, str](), list[str]()
    for phrase in sorted(counts, key=lambda each: (-counts[each], len(each), each)):
        if key(phrase) not in by_key:
            leader = next((each for each in leaders if are_same(each, phrase)), phrase)
            by_key[key(phrase)] = leader
            leaders += [phrase] * (leader == phrase)
    return {phrase: phrase_words(by_key[key(phrase)]) for phrase in counts}


def _are_synonyms(first: str, second: str) -> bool:
    return first == second or any(
        one.word in (other.word, *other.synonyms[:_COMMON_SYNONYMS])
        or other.word in one.synonyms[:_COMMON_SYNONYMS]
        or {one.word, other.word} in _SYNONYMS
        for one in entries(first)
        for other in entries(second)
    )


def _spelt(leaders: dict[str, Words], spell: Callable[[Words], str]) -> dict[str, str]:
    """Spell each leader. Two that capitals would make one, as Turkish can, stay in lower case."""
    uses = Counter(map(spell, set(leaders.values())))
    return {
        phrase: spell(words) if uses[spell(words)] == 1 else "_".join(words)
        for phrase, words in leaders.items()
    }
