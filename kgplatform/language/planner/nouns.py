"""Which nouns mean a label, going by its name and by the names of its nodes."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from kgplatform.language.english import dictionary
from kgplatform.language.english.dictionary import kinds, lemmas, parts_of_speech
from kgplatform.language.english.spelling import folded, numberless
from kgplatform.language.planner.embedding import similarity
from kgplatform.language.planner.thesaurus import kinds_of, listed, stems

_PART, _THESAURUS, _BROADER, _SYNONYM = 0.5, 0.7, 0.9, 1.3
_LEAST_KNOWN, _LEAST_SHARE = 0.15, 0.6
_SAME_TERM, _FIRST_WORD_HELPS = 0.42, 0.15


class Noun:
    """A label as English. `members` is a sample of its nodes' names."""

    def __init__(self, words: list[str], members: Sequence[str]) -> None:
        self.words, self.members = words, members
        self.name, self._head = " ".join(words), "".join(words[-1:])

    @cached_property
    def is_person(self) -> bool:
        return is_person(self._head)

    def cost(self, text: str) -> float | None:
        """What it costs to take a phrase for this label, if English supports that."""
        last = text.rpartition(" ")[2]
        if same_words(text.split(), self.words) or self.name in lemmas(text):
            return 0.0
        if len(self.words) > 1 and same_words([text], [self._head]):
            return _PART
        if "n" not in parts_of_speech(last) and not kinds_of(text):
            return None
        if turned := re.fullmatch(r"(\w+) of (?:the )?(\w+)", text):  # "Parts of the body".
            return self.cost(f"{turned[2]} {turned[1]}")
        first = text.partition(" ")[0]
        if text.count(" ") == 1 and stems(last) & listed("empty") and first != self.name:
            return _THESAURUS if stems(self.name) & dictionary.family(first) else None
        for spelling in (self.name, self._head):
            if kinds_of(text) & kinds_of(spelling):
                return _THESAURUS + _PART * (spelling != self.name)
        if lemmas(text) & self._shared_kinds or kinds_of(text) & self._shared_lines:
            return _BROADER
        if text.count(" ") == 1 and len(self.words) > 1:
            return _BROADER if self._is_reworded(text, last) else None
        synonyms = {each for entry in dictionary.entries(text) for each in entry.synonyms}
        broader = {each for entry in dictionary.entries(self.name) for each in entry.broader[:3]}
        is_close = self.name in synonyms or lemmas(text) & broader
        return _SYNONYM if is_close and not (kinds_of(text) and kinds_of(self._head)) else None

    def is_apart(self, text: str) -> bool:
        """Whether a noun is known to be something else, or only some of these: a wolf is not
        any animal, and customers are not employees."""
        last = text.rpartition(" ")[2]
        if kinds_of(last) and kinds_of(self._head):
            return not kinds_of(last) & kinds_of(self._head)
        is_narrower = self.name in kinds(text, senses=1) or (self.is_person and is_person(last))
        return is_narrower and self.name != "person"

    def is_sibling(self, text: str) -> bool:
        """Whether a noun is just under what most nodes are, as tissues are body parts."""
        above = {each for entry in dictionary.entries(text) for each in entry.broader[:1]}
        return bool(above & self._shared_kinds) and text.endswith("s")

    def _is_reworded(self, text: str, last: str) -> bool:
        """As "drug class" is "pharmacologic class": like nouns, and a first word that helps."""
        near = {each for entry in dictionary.entries(last) for each in entry.synonyms} | lemmas(
            last
        )
        first = parts_of_speech(text.partition(" ")[0])
        if self._head in near or kinds_of(last) & kinds_of(self._head):
            return first[:1] in ("n", "a") and similarity(text, self.name) >= _SAME_TERM
        whole = similarity(text, self.name) if first == "a" else 0.0
        return whole >= _SAME_TERM and whole - similarity(last, self.name) >= _FIRST_WORD_HELPS

    @cached_property
    def _shared_lines(self) -> set[int]:
        return {min(lines) for kind in self._shared_kinds if len(lines := kinds_of(kind)) == 1}

    @cached_property
    def _shared_kinds(self) -> set[str]:
        """What most of the nodes are, by the dictionary: aspirin and morphine are drugs."""
        known = [each for name in self.members if (each := kinds(folded(name)))]
        if len(known) < max(3, _LEAST_KNOWN * len(self.members)):
            return set()
        counts = Counter(kind for each in known for kind in each)
        return {kind for kind, count in counts.items() if count >= _LEAST_SHARE * len(known)}


def is_person(noun: str) -> bool:
    return noun == "person" or "person" in kinds(noun, senses=1)


def same_words(first: Sequence[str], second: Sequence[str]) -> bool:
    return "".join(map(numberless, first)) == "".join(map(numberless, second))
