"""Merges the many spellings that a model gives to a type or a predicate."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from kgplatform.core.phrases import words_of
from kgplatform.language.linking.keys import name_key
from kgplatform.store.write.diff import Embeds

_SAME_TYPE = 0.8
# Far higher, since to an embedder "father of" is as near "mother of" as to any synonym.
_SAME_PREDICATE = 0.92
_FILLERS = {"a", "an", "the", "is", "are", "was", "were", "has", "have", "had", "been"}
_DIRECTION_WORDS = {"by", "of", "to", "from", "in", "on", "at", "for", "with", "not", "no", "never"}


class PhraseSimilarity:
    """Gives the cosine of two phrases. With no embedder it is 1 for equal ones, and else 0."""

    def __init__(self, embedder: Embeds | None, phrases: Iterable[str]) -> None:
        plain = sorted({" ".join(words_of(phrase)) for phrase in phrases})
        self._vectors = (
            dict(zip(plain, embedder.embed(plain), strict=True)) if embedder and plain else {}
        )

    def __call__(self, first: str, second: str) -> float:
        one, other = " ".join(words_of(first)), " ".join(words_of(second))
        if one == other or not self._vectors:
            return float(one == other)
        return float(self._vectors[one] @ self._vectors[other])


def clustered_types(counts: Counter[str], similarity: PhraseSimilarity) -> dict[str, str]:
    """Map each spelling of a type to its label, such as ChemicalElement."""
    leaders = _clustered(counts, _type_key, lambda a, b: similarity(a, b) >= _SAME_TYPE)
    return {each: "".join(map(str.title, words_of(leader))) for each, leader in leaders.items()}


def clustered_predicates(counts: Counter[str], similarity: PhraseSimilarity) -> dict[str, str]:
    """Map each spelling to its type, such as BORN_IN. "Founded by" never joins "founded"."""

    def are_alike(first: str, second: str) -> bool:
        directions = [_DIRECTION_WORDS.intersection(words_of(each)) for each in (first, second)]
        return directions[0] == directions[1] and similarity(first, second) >= _SAME_PREDICATE

    leaders = _clustered(counts, _predicate_key, are_alike)
    return {each: "_".join(words_of(leader)).upper() for each, leader in leaders.items()}


def _type_key(phrase: str) -> Hashable:
    return name_key(" ".join(words_of(phrase)))


def _predicate_key(phrase: str) -> Hashable:
    words = words_of(phrase)
    # "Has parent" and "is parent" run opposite ways.
    owns = words[0] in ("has", "have", "had") and not words[-1].endswith("ed")
    return owns, name_key(" ".join([word for word in words if word not in _FILLERS] or words))


def _clustered(
    counts: Counter[str], key: Callable[[str], Hashable], are_alike: Callable[[str, str], bool]
) -> dict[str, str]:
    """Map each phrase to the commonest one that it resembles, so that clusters cannot chain."""
    by_key: dict[Hashable, str] = {}
    leaders: list[str] = []
    for phrase in sorted(counts, key=lambda each: (-counts[each], len(each), each)):
        if key(phrase) not in by_key:
            leader = next((each for each in leaders if are_alike(each, phrase)), phrase)
            by_key[key(phrase)] = leader
            leaders += [phrase] * (leader == phrase)
    return {phrase: by_key[key(phrase)] for phrase in counts}
