"""Reads a table of marks, with a row for each mark or a column for each concept."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError, Problem
from kgplatform.files.inference import typed_column
from kgplatform.files.tables.table import Table, TableFile, position, spelling
from kgplatform.files.values import as_text
from kgplatform.teach import marks
from kgplatform.teach.mark_columns import EXPECTED, Columns, columns_of, is_header

_OUT_OF_ROW = re.compile(r"points(possible)?|max(imum)?(points|score|marks?)?|outof|possible")
_SUMMARY_ROW = re.compile(r"(class|overall|group)?(average|avg|mean|median|totals?)|(due)?date")
_OUT_OF = re.compile(
    r"(?:/|\bout of|\bmax\.?)\s*(\d+)\)?$|\((\d+) ?(?:pts|points|marks)\)$", re.IGNORECASE
)
_DATES = ("date", "submitted", "timestamp", "datetaken", "gradedat")
_LOW_FOR_A_PERCENTAGE = 25


@dataclass
class GradeBook:
    """Whether each student has passed each concept, which is named as the file has it.

    The one student of a file that names none is "". `lines` says where each concept first stands.
    """

    path: Path
    students: dict[str, dict[str, bool]] = field(default_factory=dict)
    lines: dict[str, int | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_grade_book(path: Path, pass_mark: float) -> GradeBook:
    tables = TableFile(path).require_tables(is_header, EXPECTED)
    found = [(table, columns_of(table, of_a_class=True)) for table in tables]
    book = grade_book([(table, columns) for table, columns in found if columns], path, pass_mark)
    if not any(book.students) or not book.lines:
        raise InputError.at(path, tables[0].header_line, f"has no students with marks. {EXPECTED}")
    return book


def grade_book(tables: Sequence[tuple[Table, Columns]], path: Path, pass_mark: float) -> GradeBook:
    book = GradeBook(path)
    for table, columns in tables:
        reader = _Reader(table, columns, pass_mark, book)
        if columns.concept is None:
            reader.read_concepts_across()
        elif columns.marks or columns.students:
            reader.read_rows(columns.concept)
        else:
            reader.read_students_across(columns.concept)
        table.require_sound()
    return book


class _Reader:
    def __init__(self, table: Table, columns: Columns, pass_mark: float, book: GradeBook) -> None:
        self._table, self._columns, self._book = table, columns, book
        self._passes = cache(partial(marks.passes, pass_mark=pass_mark))
        marked = [set(table.columns[column]) for column in columns.marks or columns.across]
        self._scale = marks.scale_of(set().union(*marked)) if columns.across else None
        numbers = [n for cells in marked for n in map(marks.bare_number, cells) if n is not None]
        self._is_low = 1.5 < max(numbers, default=0) <= _LOW_FOR_A_PERCENTAGE

    def read_rows(self, concept_column: int) -> None:
        """A later mark replaces an earlier one, by the date if there is one."""
        table, columns, book = self._table, self._columns, self._book
        names, students = list(map(cache(as_text), table.columns[concept_column])), self._students()
        out_of = self._out_of(columns.out_of)
        verdicts = [self._verdicts(column, out_of) for column in columns.marks]
        said = list(map(_together, *verdicts)) if verdicts else [True] * len(names)
        for row in self._by_date():
            name, student, passed = names[row], students[row], said[row]
            if passed is not None and not (name and (student or not columns.students)):
                if verdicts:
                    self._fault(row, "is marked, but has no name. Add one.")
            elif name and (student or not columns.students):
                own = book.students.setdefault(student, {})
                book.lines.setdefault(name, table.lines[row])
                if passed is not None:
                    own[name] = passed

    def read_concepts_across(self) -> None:
        table, book, students = self._table, self._book, self._students(are_rows=True)
        titles = [spelling(name) for name in students]
        most = next((row for row, title in enumerate(titles) if _OUT_OF_ROW.fullmatch(title)), None)
        rows = [r for r, t in enumerate(titles) if r != most and not _SUMMARY_ROW.fullmatch(t)]
        own = {row: book.students.setdefault(students[row], {}) for row in rows if students[row]}
        for column in self._columns.across:
            name, cells = table.header[column], table.columns[column]
            book.lines.setdefault(name, table.header_line)
            out_of = None if most is None else marks.bare_number(cells[most])
            verdicts = self._verdicts(column, [out_of] * len(cells), rows)
            for row, passed in zip(rows, verdicts, strict=True):
                if passed is not None and row in own:
                    own[row][name] = passed
                elif passed is not None:
                    self._fault(row, "has marks, but no student's name. Add one.")

    def read_students_across(self, concept_column: int) -> None:
        table, book = self._table, self._book
        names, out_of = (
            list(map(as_text, table.columns[concept_column])),
            self._out_of(self._columns.out_of),
        )
        book.lines |= {name: line for name, line in zip(names, table.lines, strict=True) if name}
        for column in self._columns.across:
            said = zip(names, self._verdicts(column, out_of), strict=True)
            student = table.header[column]
            student += f" (column {column + 1})" * (table.header.count(student) > 1)
            own = book.students.setdefault(student, {})
            own |= {name: passed for name, passed in said if name and passed is not None}

    def _verdicts(
        self, column: int, out_of: Sequence[float | None], rows: Sequence[int] | None = None
    ) -> list[bool | None]:
        heading, cells = self._table.header[column], self._table.columns[column]
        rows = range(len(cells)) if rows is None else rows
        scale = marks.scale_of({cells[row] for row in rows})
        if scale is None and self._scale in ("percent", "mixed") and not any(out_of):
            scale = "mixed"  # Beside columns of percentages, 1 may be a yes or nearly nothing.
        stated = _OUT_OF.search(heading)
        whole = float(stated[1] or stated[2]) if stated else None
        if self._is_low and not (whole or any(out_of) or self._book.notes):
            advice = "If they are points, write them as 17/20, or add a column or row Out of."
            self._book.notes.append(
                f"The marks were read as percentages, and all are low. {advice}"
            )
        found: list[bool | None] = []
        for row in rows:
            try:
                found.append(self._passes(cells[row], scale=scale, out_of=out_of[row] or whole))
            except marks.MarkError as error:
                self._fault(row, str(error))
                found.append(None)
        return found

    def _out_of(self, column: int | None) -> list[float | None]:
        cells = [""] * len(self._table.lines) if column is None else self._table.columns[column]
        return list(map(cache(marks.bare_number), cells))

    def _students(self, *, are_rows: bool = False) -> list[str]:
        """Two students of one name are told apart by their id, or else by their row."""
        table, columns = self._table, self._columns
        join = cache(lambda *cells: " ".join(filter(None, map(as_text, cells))))
        blank: list[Any] = [""] * len(table.lines)
        names = list(map(join, blank, *(table.columns[c] for c in columns.students)))
        if columns.student_id is not None:
            ids = list(map(join, table.columns[columns.student_id]))
        elif are_rows:
            ids = [f"line {line}" for line in table.lines]
        else:
            return names
        namesakes = Counter(name for name, own in set(zip(names, ids, strict=True)) if own)
        return [
            f"{n} ({i})" if n and namesakes[n] > 1 else n for n, i in zip(names, ids, strict=True)
        ]

    def _by_date(self) -> Iterator[int]:
        rows, column = range(len(self._table.lines)), position(self._table.header, _DATES)
        days = [] if column is None else typed_column("date", self._table.columns[column]).values
        if days and all(isinstance(day, date) for day in days if day):
            return iter(sorted(rows, key=lambda row: str(days[row] or "")))
        return iter(rows)

    def _fault(self, row: int, message: str) -> None:
        problem = Problem(self._table.path, self._table.lines[row], message)
        if problem not in self._table.problems[-1:]:
            self._table.problems.append(problem)


def _together(*verdicts: bool | None) -> bool | None:
    """Of a row with both a tick and a score, either can fail it."""
    return False if False in verdicts else True if True in verdicts else None
