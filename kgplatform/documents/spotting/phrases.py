"""Finds the English noun phrases that recur in a text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from kgplatform.documents.wording import PREPOSITIONS
from kgplatform.language.english.dictionary import entries
from kgplatform.language.english.words import COMMON_WORDS
from kgplatform.language.linking.keys import Key, name_key

_RUN = re.compile(r"(?<![\w\\'-])[a-z][a-z-]{2,}(?: [a-z][a-z-]{2,})+(?![\w'])")
# Words that fit any subject.
_VAGUE = (COMMON_WORDS | PREPOSITIONS) | frozenset(
    """another bad best better big both certain common different each early entire even every
    example few first former four good great important just key kind large largest last late later
    least less like little long lot main major many may might much multiple must new next now
    old only other out over own part previous same second several simple single small specific
    still thing third three time two type use various very way well whole year handful
    """.split()  # noqa: SIM905
)


def recurring(chunks: Iterable[Sequence[str]], least: int) -> list[str]:
    """The phrases of two or three words that `least` of the chunks have, given their sentences."""
    counts: Counter[str] = Counter()
    for sentences in chunks:
        counts.update(sorted({each for sentence in sentences for each in _phrases(sentence)}))
    found: dict[Key, str] = {}
    for phrase, count in counts.most_common():
        if count >= least and _is_a_noun_phrase(phrase):
            found.setdefault(name_key(phrase), phrase)
    return list(found.values())


def may_be_a_noun(words: Sequence[str]) -> bool:
    """Words that the dictionary lacks may be anything.

    >>> [may_be_a_noun(each.split()) for each in ("tariffs", "film won", "lower prices", "able")]
    [True, False, False, False]
    """
    first, last = ({each.parts[0] for each in entries(words[at])} for at in (0, -1))
    is_compared = len(words) > 1 and words[0].endswith("er") and "a" in first
    is_a_verb = len(words) > 1 and first == {"v"} and not words[0].endswith(("ing", "ed"))
    is_a_noun = last <= {"n"} or (words[-1].endswith("ing") and "n" in last)
    return is_a_noun and not (is_compared or is_a_verb)


def is_vague(word: str) -> bool:
    return word in _VAGUE or word.removesuffix("s") in _VAGUE


def _phrases(sentence: str) -> Iterator[str]:
    for words in map(str.split, _RUN.findall(sentence)):
        for size in (2, 3):
            yield from (" ".join(words[n : n + size]) for n in range(len(words) - size + 1))


def _is_a_noun_phrase(phrase: str) -> bool:
    words = phrase.split()
    *before, last = ("".join(each.parts[0] for each in entries(word)[:1]) for word in words)
    is_shaped = last == "n" and set(before) <= {"n", "a"} and may_be_a_noun(words)
    return is_shaped and not any(map(is_vague, words))
