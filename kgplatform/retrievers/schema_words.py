"""Finds the label, type or property that each word of a question names, as a hint to a model."""

from collections.abc import Container

import numpy as np

from kgplatform.language.english import dictionary
from kgplatform.language.english.words import COMMON_WORDS
from kgplatform.language.reader.catalog import Item
from kgplatform.language.reader.links import NAMING, Linked, Tie

# How much each tie by spelling says, in the order of `Tie`.
_STRENGTH = np.array([3, 2, 1, 1.5], np.float32)
_SYNONYM = 0.5
# These say what to do with the data, though a column may have one in its name.
_OF_ASKING = """average count different each find include list many maximum minimum name names
    number order ordered return show total"""


def items_named(tied: Linked, taken: Container[int]) -> dict[str, Item]:
    """`taken` are the places of the words that are names or values."""
    near = tied.links[:, :, Tie.NEAR_A_WORD]
    ties = np.maximum((tied.links[:, :, :NAMING] * _STRENGTH).max(2), near * (near >= _SYNONYM))
    is_plain = (word in COMMON_WORDS or _is_adverb(word) for word in tied.words)
    ties[[plain or place in taken for place, plain in enumerate(is_plain)]] = 0
    best = dict(zip(tied.items, ties.max(0), strict=True))
    # Of two items with the word, the one with more of its name, or whose owner is named, is meant.
    merits = [
        min((ties[:, place] > 0).sum() / len(item.words[0].split()), 1)
        + (best[item.owner] / 4 if item.owner else 0.8 * (item.kind == "label"))
        for place, item in enumerate(tied.items)
    ]
    found = {}
    for word, row in zip(tied.words, ties, strict=True):
        scores = (row + merits) * (row > 0)
        place = int(scores.argmax())
        item, rivals = tied.items[place], np.flatnonzero(scores == scores[place])
        is_clear = row.any() and {repr(tied.items[each]) for each in rivals} == {repr(item)}
        # A part of a word, such as "job" in JOBCODE, counts only beside another.
        is_partial = row[place] == _STRENGTH[Tie.PART_OF_A_WORD] and (ties[:, place] > 0).sum() < 2
        is_whole = row[place] == _STRENGTH[Tie.WHOLE_NAME] and item.kind != "edge"
        is_asking = word in _OF_ASKING.split() and not (is_whole and best[item.holder])
        if is_clear and not (is_partial or is_asking):
            found[word] = item
    return found


def _is_adverb(word: str) -> bool:
    """ "Directly" has the stem of DIRECTED, and "supply" is no adverb."""
    return word.endswith("ly") and len(word) > 6 and bool(dictionary.entries(word[:-2]))
