"""Finds proper names, by their capitals."""

import calendar
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from kgplatform.documents.spotting.headings import is_furniture
from kgplatform.documents.wording import PREPOSITIONS
from kgplatform.language.english.dictionary import entries
from kgplatform.language.english.words import COMMON_WORDS

_WORD = re.compile(
    r"(?<![\w\\])(?:(?:[A-Z]\.)+(?!\w)|(?:St|Mt|Jr)\."
    r"|[^\W\d_]\w*(?:[-&'\u2019](?![a-z]{1,2}\b)\w+)*(?:\+\+?|#|-(?![\w-]))?(?!\w))"
)
_JOINERS = {"of", "the", "de", "la", "du", "da", "di", "del", "der", "van", "von", "al", "bin"}
_OPENERS = (COMMON_WORDS | PREPOSITIONS) | frozenset(
    """although because both despite each every however like many once other though unlike
    whereas whether dr mr mrs ms""".split()  # noqa: SIM905
)
_SENTENCE_STARTS = {"The", "In", "As", "It", "This", "These"}
_BEFORE_A_NAME = {*map(str.lower, _SENTENCE_STARTS), "a", "an", "dr", "mr", "mrs", "ms"}
_DATES = {*calendar.month_name, *calendar.month_abbr, *calendar.day_name}
_NATIONALITY = re.compile(r"(an|ish|ese|ch|ic|ek|i)$")
_BEFORE_A_WORD = re.compile(r" ([A-Z][a-z]+)(?= (\w+))")
_COMPOUND = re.compile(r"-[a-z]+ed$")
_LONGEST = 8
_ENOUGH_TO_TELL = 500
_ENGLISH_SHARE = 0.15  # In English, about half of the words are among the commonest.


class Capitals:
    """Knows which words a text also writes in lower case, and so are no names by themselves."""

    def __init__(self, sentences: Iterable[str]) -> None:
        listed = list(sentences)
        self._inner = Counter(word for each in listed for word in _WORD.findall(each)[1:])
        lower = [(word, count) for word, count in self._inner.items() if word.islower()]
        common = sum(count for word, count in lower if word in COMMON_WORDS)
        total = sum(count for _, count in lower)
        self._is_english = total < _ENOUGH_TO_TELL or common >= _ENGLISH_SHARE * total
        self._first = Counter(word for each in listed for word in _WORD.findall(each)[:1])
        self._before_a_noun = Counter(
            name
            for each in listed
            for name, following in _BEFORE_A_WORD.findall(each)
            if following not in _OPENERS
        )

    def names_in(self, sentence: str) -> Iterator[str]:
        """
        >>> text = "In May, French pilots met J. Rizal at the Bank of Spain."
        >>> list(Capitals([text]).names_in(text))
        ['J. Rizal', 'Bank of Spain']
        """
        for run in _runs(sentence):
            is_first = not _WORD.search(sentence, 0, run[0].start())
            words = [each[0] for each in run]
            if _opens(words[0], is_first=is_first):
                words, is_first = words[1:], False
            if not self._is_english:
                # With no dictionary to go by, a word is judged by where it mostly stands.
                words = [w for w in words if len(w) > 2 and self._inner[w] > self._first[w]]
            while words and not words[0][0].isupper():
                del words[0]
            while words and not words[-1][0].isupper():
                del words[-1]
            if 1 < len(words) <= _LONGEST or (
                len(words) == 1 and self._is_a_name(words[0], is_first)
            ):
                yield " ".join(words)

    def is_common(self, word: str) -> bool:
        return self._inner[word.lower()] > self._inner[word]

    def _is_a_name(self, word: str, is_first: bool) -> bool:
        if len(word.rstrip(".")) < 2 or word in _DATES or is_furniture(word):
            return False
        if self.is_common(word) or word.lower() in _OPENERS or _COMPOUND.search(word):
            return False
        if _NATIONALITY.search(word) and 2 * self._before_a_noun[word] > self._inner[word]:
            return False
        # The dictionary has no proper names, so a word in it needs more than one capital.
        parts = {each.parts[0] for each in entries(word.lower())}
        return not parts or (not is_first and self._inner[word] > 1 and "n" in parts)


def _runs(sentence: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(sentence):
        is_next = bool(run) and sentence[run[-1].end() : word.start()] == " "
        # In a PDF, a heading runs on into the sentence below it.
        is_next &= not (word[0] in _SENTENCE_STARTS and run and run[-1][0] not in _JOINERS)
        is_joiner = word[0] in _JOINERS and is_next and (word[0] != "the" or run[-1][0] == "of")
        if run and not (is_next and (is_joiner or word[0][0].isupper())):
            yield run
            run = []
        if is_joiner or word[0][0].isupper():
            run.append(word)
    if run:
        yield run


def _opens(word: str, *, is_first: bool) -> bool:
    """Whether a word has its capital only for starting a sentence or a title."""
    lower = word.lower()
    if word.isupper() and len(word) > 1:
        return False
    if not is_first:
        return lower in _BEFORE_A_NAME
    is_a_form = lower.endswith(("ed", "ing"))
    verbs = (each for each in entries(lower)[:1] if each.parts[0] in "vr")
    return lower in _OPENERS or any(is_a_form or each.word == lower for each in verbs)
