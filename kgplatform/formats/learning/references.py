"""Reads the dependencies in a cell, whether they are ids or names, and however they are split."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from kgplatform.core.requirements import Requirement, terms
from kgplatform.files.values import as_text, parse_list
from kgplatform.formats.learning.alternatives import Wording

_NO_DEPENDENCIES = re.compile(
    r"[(\[{<]?(|none|#?n[/.]?a|nan|null|nil|nothing|0|0\.0|[-\u2013\u2014]+"
    r"|no( dep| dependenc(y|ie)| prereq(uisite)?)?s?)[)\]}>]?\.?",
    re.IGNORECASE,
)
_A_DOUBLE_BAR = re.compile(r"\s\|\|\s")  # Without spaces, it is two separators.
_OR = re.compile(r"\s(or|\|\|)\s|\bconcurrent", re.IGNORECASE)
_A_CODE = re.compile(r"([A-Za-z]{2,6})[ -]?(\d{2,5}[A-Za-z]?)")
_SEPARATORS = (r"[|\n]", r"[|\n;]", r"[|\n;,]", r"[|;,\s]")


class AmbiguousReferenceError(ValueError):
    """A word for "no dependencies" is also the name of a concept."""


class References:
    """Finds the concepts that a cell refers to. `cells` are every concept's dependencies."""

    def __init__(
        self,
        resolve: Callable[[str], str | None],
        names: Iterable[tuple[str, str]],
        cells: Sequence[object],
    ) -> None:
        self._resolve, self._cells = resolve, cells
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for concept, name in names:
            # A number is always an id: a mistyped id must not match a concept called "10".
            if concept and name and not name.isdigit():
                self._by_name[_folded(name)].append(concept)

    def ids(self, reference: str) -> list[str]:
        by_id = self._resolve(reference)
        if found := [by_id] if by_id else self._by_name.get(_folded(reference)):
            return found
        code = _A_CODE.fullmatch(reference)  # CS125 is CS 125.
        spellings = (gap.join(code.groups()).upper() for gap in (" ", "", "-")) if code else ()
        others = (
            [i] if (i := self._resolve(s)) else self._by_name.get(s.lower()) for s in spellings
        )
        return next(filter(None, others), [])

    def requirements(self, cell: object) -> tuple[list[Requirement], list[str]]:
        """The parts that a cell requires, as references, and its words that name no concept."""
        plain = self._plain(cell)
        known = sum(bool(self.ids(each)) for each in plain)
        if known < len(plain) or (isinstance(cell, str) and _A_DOUBLE_BAR.search(cell)):
            text = "|".join(map(as_text, cell)) if isinstance(cell, list) else as_text(cell)
            wording = Wording(text, lambda reference: bool(self.ids(reference)))
            if (
                sum(bool(self.ids(each)) for each in wording.references) > known
                or _OR.search(text)
                or wording.left_out
            ):
                return list(terms(wording.requirement())), wording.left_out
        return list(plain), []

    def _plain(self, cell: object) -> list[str]:
        if isinstance(cell, str) and _means_none(cell) and _folded(cell) in self._by_name:
            return [cell] if self._names_a_concept(cell) else []
        parts = cell.split("|") if isinstance(cell, str) else []
        if len(parts) > 1 and all(map(self._resolve, parts)) and not self.ids(str(cell)):
            return parts  # Most cells are ids between bars, and need no other separator tried.
        references = self._split(cell)
        # A 0 among other ids is a mistake, and not a way to say that there are none.
        return [
            each
            for each in references
            if self.ids(each) or not _means_none(each) or (each == "0" and len(references) > 1)
        ]

    def _names_a_concept(self, word: str) -> bool:
        """Whether a word like None names a concept here, judging by the other cells."""
        is_id = bool(self._resolve(word))
        if is_id and not word.isalpha():
            return True
        if self._has_empty_cells != (is_id or self._has_names):
            raise AmbiguousReferenceError(word)
        return self._has_empty_cells

    @cached_property
    def _has_empty_cells(self) -> bool:
        return any(cell in ("", None, []) for cell in self._cells)

    @cached_property
    def _has_names(self) -> bool:
        references = (each for cell in self._cells for each in self._split(cell))
        return any(not (self._resolve(each) or _means_none(each)) for each in references)

    def _split(self, cell: object) -> list[str]:
        return list(map(as_text, cell if isinstance(cell, list) else self._parts(as_text(cell))))

    def _parts(self, cell: str) -> list[Any]:
        # "1,0" is two ids if both exist, and only otherwise the number one with a decimal comma.
        if re.fullmatch(r"\d+,0", cell) and all(map(self.ids, cell.split(","))):
            return cell.split(",")
        if self.ids(cell) or _means_none(cell):
            return [cell]
        if (items := parse_list(cell)) is not None:
            return items
        # Names may hold commas and brackets, so take the coarsest split that explains the cell.
        bare = cell[1:-1] if cell[0] + cell[-1] in ("[]", "()", "{}") else cell
        splits = [
            [part.strip() for part in re.split(separators, text) if part.strip()]
            for separators in _SEPARATORS
            for text in dict.fromkeys([cell, bare])
        ]
        unknown = [sum(not self.ids(part) for part in parts) for parts in splits]
        if 0 in unknown:
            return splits[unknown.index(0)]
        return max(splits[:-1], key=lambda parts: sum(bool(self.ids(part)) for part in parts))


def _means_none(text: str) -> bool:
    return bool(_NO_DEPENDENCIES.fullmatch(text))


def _folded(name: str) -> str:
    """Ignores case, spacing, and the apostrophes that a word processor curls."""
    return " ".join(name.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").casefold().split())
