"""Reads lines of Arabic, Hebrew and other right-to-left scripts in the order of their letters.

PDFium turns some words round and not others. So a line is first put in the order in which it is
drawn, by the places of its glyphs, and then read from the side on which it starts.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from statistics import median

from kgplatform.documents.readers.pdf_lines import Glyph, Line

_RIGHT_TO_LEFT = re.compile(r"[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u0710-\u08c9\ufb1d-\ufefc]")
# One letter for each of Unicode's directional classes: letters, digits, signs and separators.
_KINDS = {"L": "L", "R": "R", "AL": "A", "EN": "9", "AN": "9", "ET": "%", "CS": ".", "ES": "-"}
# Among Arabic letters, a hyphen or a per cent sign is not part of a number.
_NUMBER, _ARABIC_NUMBER = "%*9+(?:[.-]9+)*%*", "9+(?:[.]9+)*"
_LEFT_TO_RIGHT_WORDS = "9*L(?:[^RA]*[L9])?"
_RIGHT_TO_LEFT_WORDS = re.compile("[RA](?:[^L]*[RA])?")
_OPENING, _CLOSING = "([{", ")]}"
_LAM, _ALEFS = "\u0644", "\u0622\u0623\u0625\u0627"
# The least gap between words, as a share of a space's width, or failing that of the line's height.
_OF_A_SPACE, _OF_THE_HEIGHT = 0.6, 0.15


def has_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(c) in ("R", "AL") for c in _RIGHT_TO_LEFT.findall(text))


def is_mostly_right_to_left(text: str) -> bool:
    return has_right_to_left(text) and _share(text) > 1 / 2


def rejoined(lines: Iterable[Line]) -> list[Line]:
    """PDFium may end a line at a vowel mark, or where the direction changes."""
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else None
        if last and line.is_level_with(last) and has_right_to_left(last.text + line.text):
            joined[-1] = Line([*last.glyphs, *line.glyphs])
        else:
            joined.append(line)
    return joined


def text_of(line: Line, *, is_page_right_to_left: bool) -> str:
    is_upright = line.top - line.bottom < max(line.right - line.left, 2 * line.height)
    if not (is_upright and has_right_to_left(line.text)):
        return line.text
    letters = _as_drawn(line)
    kinds = "".join(_KINDS.get(unicodedata.bidirectional(each[0]), " ") for each in letters)
    is_right_to_left = _share(line.text) > (1 / 4 if is_page_right_to_left else 3 / 4)
    number = _ARABIC_NUMBER if "A" in kinds else _NUMBER
    if is_right_to_left:
        runs = [run.span() for run in re.finditer(f"{_LEFT_TO_RIGHT_WORDS}|{number}", kinds)]
    else:
        runs = [run.span() for run in _RIGHT_TO_LEFT_WORDS.finditer(kinds)]
        runs = [n.span() for run in runs for n in re.compile(number).finditer(kinds, *run)] + runs
    for start, end in runs:
        letters[start:end] = letters[start:end][::-1]
    return _with_brackets_mended("".join(letters[::-1] if is_right_to_left else letters))


def _share(text: str) -> float:
    kinds = [unicodedata.bidirectional(char) for char in text if char.isalpha()]
    return 1 - kinds.count("L") / max(len(kinds), 1)


def _as_drawn(line: Line) -> list[str]:
    """The letters from left to right, each with its marks, and a space at each gap."""
    bases = sorted((g for g in line.inked if not _is_mark(g)), key=lambda glyph: glyph.middle)
    # A space with no width has no true place.
    spaces = [glyph for glyph in line.glyphs if glyph.text.isspace() and glyph.right > glyph.left]
    widths = [space.right - space.left for space in spaces]
    gap = min(_OF_A_SPACE * median(widths), line.height / 4) if widths else 0
    texts, lefts = [base.text for base in bases], [base.left for base in bases]
    for mark in filter(_is_mark, line.inked if bases else ()):
        index = _bearer(mark, bases)
        texts[index], lefts[index] = texts[index] + mark.text, min(lefts[index], mark.left)
    letters: list[str] = []
    for index, base in enumerate(bases):
        before = bases[index - 1] if index else base
        is_apart = lefts[index] - before.right > (gap or _OF_THE_HEIGHT * line.height)
        if is_apart or any(before.middle < space.middle < base.middle for space in spaces):
            letters.append(" ")
        # Lam and alef share one glyph, in which lam is always read first.
        is_ligature = before[1:] == base[1:] and before.text == _LAM and base.text in _ALEFS
        letters.insert(len(letters) - is_ligature, texts[index])
    return letters


def _is_mark(glyph: Glyph) -> bool:
    return unicodedata.category(glyph.text) == "Mn"


def _bearer(mark: Glyph, bases: Sequence[Glyph]) -> int:
    """The letter under a mark, or else the one on its right."""
    return next((i for i, base in enumerate(bases) if base.right >= mark.middle), len(bases) - 1)


def _with_brackets_mended(text: str) -> str:
    """Some files store a bracket's shape and some its meaning, so go by where its word is.

    >>> _with_brackets_mended("a )b( and (c), f(x)")
    'a (b) and (c), f(x)'
    """
    opening, closing = str.maketrans(_CLOSING, _OPENING), str.maketrans(_OPENING, _CLOSING)
    text = re.sub(r"(?<!\S)[)\]}](?=\w)", lambda found: found[0].translate(opening), text)
    return re.sub(
        r"(?<=\S)[(\[{](?=[^\w\s]*(\s|$))(?![)\]}])",
        lambda found: found[0].translate(closing),
        text,
    )
