"""Matches a name that is not written as the graph has it, word by word."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from kgplatform.language.english import dictionary
from kgplatform.language.english.spelling import (
    POSSESSIVE,
    folded,
    marks_differ,
    numberless,
    slips_of,
)
from kgplatform.language.linking.keys import name_words

_SMALL = frozenset({"the", "a", "an", "of", "and", "to", "in", "for", "vs", "versus"})
# These add nothing to a title: "Speciation Overview" is about speciation.
_PADDING = frozenset(name_words("overview basics concept introduction intro fundamentals"))
# These say what sort of thing it is, and people leave them off: "radians" for "Radian Measure".
_SORTS = frozenset(
    name_words(
        "measure effect value law rule theorem method principle process model theory test equation "
        "formula property technique algorithm system notation analysis syndrome disease disorder "
        "equilibrium definition function inc ltd corp company group project"
    )
)
GENERAL_WORDS = _PADDING | _SORTS
_STATEMENTS = frozenset(name_words("law rule theorem principle equation formula equilibrium"))
_SAME_WORDS = [
    *zip(["1st", "2nd", "3rd", "4th"], ["first", "second", "third", "fourth"], strict=True),
    *zip("1234", ["one", "two", "three", "four"], strict=True),
    *zip("1234", ["i", "ii", "iii", "iv"], strict=True),
]
_COSTS = {
    "word order": 0.05,
    "spelling": 0.1,
    "acronym": 0.15,
    "word form": 0.15,
    "abbreviation": 0.2,
    "contraction": 0.2,
    "synonym": 0.25,
    "part of the name": 0.3,
}
_MOST_COST = 0.5
_LONGEST_ACRONYM = 6
_FEW_SYNONYMS = 4
_FEW_WORDS = 5_000

_Change = tuple[float, str]


@dataclass(frozen=True, order=True)
class Guess:
    """A name that a text may stand for. If it `is_narrower`, it is only one kind of that thing."""

    cost: float
    name: str
    how: str
    is_narrower: bool = False


class FuzzyMatcher:
    def __init__(self, names: Iterable[str]) -> None:
        self._words = {name: name_words(name) for name in names}
        self._with_word: dict[str, set[str]] = defaultdict(set)
        for name, words in self._words.items():
            for word in words:
                self._with_word[word].add(name)
        self._vocabulary = sorted(self._with_word)
        written = {word for name in self._words for word in name.casefold().split()}
        self._spellings = sorted({*self._vocabulary, *filter(_ends_as_a_plural, written)})
        self._variants = lru_cache(maxsize=10_000)(self._find_variants)

    def guesses(self, text: str) -> list[Guess]:
        """The names that the text could stand for, the likeliest first."""
        typed = folded(POSSESSIVE.sub("", text)).split()
        words = [word for word in typed if word not in _SMALL]
        if not any(word.isascii() for word in words):  # The rules are English ones.
            return []
        found = [self._compare(words, name) for name in self._candidates(words)]
        found += self._acronyms(typed, words, text) + self._synonyms(typed)
        best = {guess.name: guess for guess in sorted(filter(None, found), reverse=True)}
        close = (guess for guess in best.values() if guess.cost <= _MOST_COST)
        return sorted(guess for guess in close if not marks_differ(text, guess.name))

    def aligned(self, text: str, name: str) -> tuple[list[str], list[str], list[str], list[str]]:
        """The words of the text and of the name, and those of each that the other lacks."""
        typed, own = ([w for w in name_words(each) if w not in _SMALL] for each in (text, name))
        extra, missing = [], list(own)
        for word in sorted(typed, key=lambda word: word not in own):
            if fitting := [other for other in missing if other in self._variants(word)]:
                missing.remove(word if word in fitting else fitting[0])
            else:
                extra.append(word)
        return typed, own, extra, missing

    def count(self, word: str) -> int:
        """How many names have a word, and at least one."""
        return len(self._with_word.get(word, ())) or 1

    def _candidates(self, words: list[str]) -> set[str]:
        """The names with a variant of every word, or with an acronym in place of some."""
        each = [
            set[str]().union(*(self._with_word[variant] for variant in self._variants(word)))
            for word in words
        ]
        needed = [n for word, n in zip(words, each, strict=True) if not _may_be_acronym(word)]
        names = set.intersection(*needed or each)
        for start in range(len(words)):
            for end in range(start + 2, len(words) + 1):
                if short := self._with_word.get(_initials(words[start:end])):
                    names |= short.intersection(*each[:start], *each[end:])
        return names

    def _compare(self, words: list[str], name: str) -> Guess | None:
        """Match each word of the text to one of the name. Words left in the name cost extra."""
        own = [word for word in self._words[name] if word not in _SMALL]
        left, unmatched = list(own), list[str]()
        changes = [(_COSTS["word order"], "word order")]
        for word in sorted(words, key=lambda word: numberless(word) not in own):
            variants = self._variants(word)
            fitting = [other for other in left if other in variants]
            if len(word) < 3:  # H-bonds are Hydrogen Bonds, but T cells are not Cell Theory.
                fitting = [w for w in fitting if w == word or own.index(w) == words.index(word)]
            if fitting:
                left.remove(other := min(fitting, key=variants.__getitem__))
                changes.append(variants[other])
            else:
                unmatched.append(word)
        if unmatched:
            short = _initials(unmatched) if len(unmatched) > 1 else ""
            is_long_enough = len(unmatched) > 2 or len(unmatched) < len(words)
            if short in left and short.isalpha() and short.upper() in name and is_long_enough:
                left.remove(short)
            elif len(left) > 1 and unmatched == [_initials(left)] and len(words) > 1:
                left = []
            else:
                return None
            changes.append((_COSTS["acronym"], "acronym"))
        spare = [word for word in left if word not in _PADDING]
        # Each slip counts, so that "Umount Commnad" is nearer Umount Command than Mount Command.
        changes = [
            *dict.fromkeys(changes),
            *[each for each in changes if each[1] == "spelling"][1:],
        ]
        if len(words) == 1 and _is_far(words[0], max(changes)[1], bool(spare)):
            return None
        if left:
            cost = _COSTS["part of the name"] + 0.05 * (len(spare) - 1) if spare else 0.1
            cost -= 0.1 * (len(spare) == 1 and spare[0] in _SORTS)
            changes.append((cost, "part of the name"))
        is_narrower = bool(spare) and _narrows(spare, own, words)
        return Guess(sum(cost for cost, _ in changes), name, max(changes)[1], is_narrower)

    def _acronyms(self, typed: list[str], words: list[str], text: str) -> list[Guess]:
        names: set[str] = set()
        if len(words) == 1 and (_may_be_acronym(words[0]) or text.rstrip("s").isupper()):
            names = self._with_initials.get(words[0]) or set()
            if not names and not text.isupper():
                names = self._with_initials.get(words[0].removesuffix("s")) or set()
            names = names - self._with_word.get(words[0], set())
            known = [Guess(0.05, guess.name, "acronym") for guess in self._synonyms(typed)]
            if known := [guess for guess in known if guess.name in names]:
                return known
        elif len(words) > 2:
            short = {_initials(typed), _initials(words)}
            names = {n for s in short for n in self._with_word.get(s, ()) if n == s.upper()}
            names = {name for name in names if name.isalpha()}
        return [Guess(_COSTS["acronym"], name, "acronym") for name in names]

    def _synonyms(self, typed: list[str]) -> list[Guess]:
        """Names that WordNet gives as synonyms. A lone word with many senses is not trusted."""
        return [
            Guess(_COSTS["synonym"], name, "synonym")
            for entry in dictionary.entries(" ".join(typed))
            if len(typed) > 1 or entry.parts == "n"
            if len(typed) > 1 or len(entry.synonyms) <= _FEW_SYNONYMS or len(entry.word) < 4
            for words in map(name_words, entry.synonyms)
            for name in self._with_word.get(words[0], ())
            if [word for word in self._words[name] if word not in _PADDING] == words
        ]

    def _find_variants(self, word: str) -> dict[str, _Change]:
        """The words in names that this word may stand for."""
        key, found = numberless(word), list[tuple[str, float, str]]()

        def add(others: Iterable[str], how: str, extra: float = 0.0) -> None:
            found.extend((numberless(other), _COSTS[how] + extra, how) for other in others)

        entries = dictionary.entries(word)
        for typed in {word, key}:
            for other, edits in slips_of(typed, self._spellings).items():
                if not entries:
                    add([other], "spelling", 0.1 * (edits - 1))
                elif edits == 1 and (sorted(other) == sorted(typed) or _is_dropped(typed, other)):
                    add([other], "spelling", 0.1)
        if not entries and 4 < len(key) <= _LONGEST_ACRONYM:  # "miRNA" for "microRNA".
            longer = (w for w in self._starting(key[:2]) if len(w) > len(key) + 2)
            add((w for w in longer if w.endswith(key[2:])), "abbreviation")
        add((b for pair in _SAME_WORDS for a, b in (pair, pair[::-1]) if a == word), "word form")
        if word.isalpha():
            stem = dictionary.stem(word)
            add((w for w in self._starting(stem[:-1] or stem) if dictionary.stem(w) == stem),
                "word form")  # fmt: skip
            add((w for entry in entries for w in (entry.word, *entry.derived)), "word form")
            add((w for w in self._starting(key) if len(w) > len(key) + 2), "abbreviation")
            add((w for n in range(3, len(word) - 2) if not _is_english(w := word[:n])),
                "abbreviation")  # fmt: skip
            add((w for entry in entries for w in entry.synonyms), "synonym")
            add([word.removesuffix("s").removesuffix("ward")], "word form")
            if len(self._vocabulary) <= _FEW_WORDS:
                alike = self._starting(word[0])
                add((w for w in alike if _contracts(w, word) or _contracts(word, w)), "contraction")
            add(_STATEMENTS if key in _STATEMENTS else (), "synonym", 0.1)
        variants = {other: (cost, how) for other, cost, how in sorted(found, reverse=True)}
        variants[key] = (0.0, "")
        return {other: change for other, change in variants.items() if other in self._with_word}

    def _starting(self, prefix: str) -> list[str]:
        words = self._vocabulary
        return words[bisect_left(words, prefix) : bisect_left(words, prefix + "\U0010ffff")]

    @cached_property
    def _with_initials(self) -> dict[str, set[str]]:
        index: dict[str, set[str]] = defaultdict(set)
        for name, words in self._words.items():
            for kept in (words, [w for w in words if w not in _SMALL and w not in _PADDING]):
                if 1 < len(kept) <= _LONGEST_ACRONYM:
                    index[_initials(kept)].add(name)
        return index


def _is_far(word: str, how: str, is_part: bool) -> bool:
    """Whether a match is too loose for a one-word text, where no other word can confirm it."""
    if how == "word order":
        return False
    is_another_word = how != "word form" and _is_english(word)
    return is_part or how in ("synonym", "contraction") or is_another_word


def _narrows(spare: list[str], own: list[str], words: list[str]) -> bool:
    """Whether the name's extra words narrow it, as "Monoclonal" narrows "antibodies"."""
    if len(spare) > 1:
        return True
    if spare[0] == own[-1]:
        return spare[0] not in _SORTS and any(map(_is_english, words))
    return len(words) == 1 and _is_english(words[0])


def _initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in words)


def _is_english(word: str) -> bool:
    return bool(dictionary.entries(word))


def _may_be_acronym(word: str) -> bool:
    """A word under four letters may be one even if the dictionary has it, as it has AC and DNA."""
    is_short = len(word) < 4 or (len(word) <= _LONGEST_ACRONYM and not _is_english(word))
    return len(word) > 1 and word.isalpha() and is_short


def _contracts(short: str, word: str) -> bool:
    """Whether `short` is a contraction of `word`, as "thm" is of "theorem"."""
    if not 2 <= len(short) <= min(4, len(word) - 4):
        return False
    letters = iter(word)
    is_within = len(short) > 2 and not _is_english(short) and all(c in letters for c in short)
    return is_within or (len(short) < 4 and word.startswith(short))


def _ends_as_a_plural(word: str) -> bool:
    """Such a word's key lacks its ending, so the word is kept whole for measuring slips."""
    return word.isalpha() and word[-1] in "se"


def _is_dropped(typed: str, word: str) -> bool:
    return len(typed) == len(word) - 1 and typed[0] == word[0]
