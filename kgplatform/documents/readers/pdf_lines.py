"""A PDF's characters with their places on the page, gathered into lines."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

# Stands for the hyphen of a word that goes on in the next line.
SOFT_HYPHEN = "\xad"


class Glyph(NamedTuple):
    """A character and its box, in points from the page's lower left corner."""

    text: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


class Line:
    """Glyphs on one line, of which at least one is not a space."""

    def __init__(self, glyphs: Sequence[Glyph]) -> None:
        self.glyphs = glyphs
        self.inked = [glyph for glyph in glyphs if not glyph.text.isspace()]
        _, lefts, bottoms, rights, tops = zip(*self.inked, strict=True)
        self.left, self.right = min(lefts), max(rights)
        self.bottom, self.top = min(bottoms), max(tops)
        self.height = max(top - bottom for top, bottom in zip(tops, bottoms, strict=True))

    @cached_property
    def text(self) -> str:
        return "".join(glyph.text for glyph in self.glyphs).strip()

    def is_level_with(self, other: "Line") -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return bool(shared > min(self.height, other.height) / 2)


def lines_of(runs: Iterable[Sequence[Glyph]]) -> list[Line]:
    return [Line(run) for run in runs if not all(glyph.text.isspace() for glyph in run)]
