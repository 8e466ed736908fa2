"""Finds the tables in a document's text. Every reader writes them as Markdown does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_LINES_WITH_BARS = re.compile(r"(?:^[^|\n]*+\|.*\n?)+", re.MULTILINE)
_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|: \t>]+")


@dataclass(frozen=True)
class Table:
    """`rows` are where each row starts and ends in the text. `header` ends with its rule."""

    start: int
    header: str
    rows: list[tuple[int, int]]


def tables_in(text: str) -> Iterator[Table]:
    r"""A table has a rule under its header. One with no header has a bar before each row.

    >>> list(tables_in("Prices:\nItem | Price\n--- | ---\nTea | 3\n\nEither a | b."))
    [Table(start=8, header='Item | Price\n--- | ---', rows=[(31, 38)])]
    """
    for block in _LINES_WITH_BARS.finditer(text):
        lines = list(re.compile(".+").finditer(text, *block.span()))
        rule = next((i for i, line in enumerate(lines) if i and is_rule(line[0])), 0)
        if rule and lines[rule + 1 :]:
            start, rows = lines[rule - 1].start(), [line.span() for line in lines[rule + 1 :]]
            yield Table(start, text[start : lines[rule].end()], rows)
        elif not rule and all(line[0].startswith("|") for line in lines):
            yield Table(block.start(), "", [line.span() for line in lines])


def is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))
