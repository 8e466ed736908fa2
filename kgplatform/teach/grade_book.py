"""Reads a table of marks, with a row for each mark or a column for each concept."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError, Problem
from kgplatform.files.inference import typed_column
from kgplatform.files.tables.sheets import Sheet, sheets_of
from kgplatform.files.tables.table import Table, TableFile, spelling
from kgplatform.files.values import Row, as_text
from kgplatform.teach import marks
from kgplatform.teach.mark_columns import EXPECTED, MAXIMUM, columns_of, is_header

# Whether each student has passed each concept. The one student of a file that names none is "".
Passed = dict[str, dict[str, bool]]

_SUMMARY = re.compile(
    r"(class|overall|group)?(average|avg|mean|median|totals?|maximum|minimum)|(due)?date"
)
# As the first cell of a row, these may also be a student or a sum.
_UNSURE_MAXIMUM = ("max", "maximum", "total")
_A_DATE = re.compile(r"date|submitted|timestamp|gradedat")
_LOW_FOR_A_PERCENTAGE = 25


def read_grade_book(path: Path, pass_mark: float) -> list["MarkTable"]:
    tables = TableFile(path).require_tables(is_header, EXPECTED)
    found = [MarkTable(table, pass_mark, of_a_class=True) for table in tables]
    if not any(each.has_students and each.names for each in found):
        raise InputError.at(path, tables[0].header_line, f"has no students with marks. {EXPECTED}")
    return [each for each in found if each.has_students]


class MarkTable:
    """Its `names` are resolved first, so that a column that is no concept is never judged."""

    def __init__(self, table: Table, pass_mark: float, *, of_a_class: bool) -> None:
        table.require_sound()
        self.path, self.notes = table.path, list[str]()
        self._table, self._pass_mark = table, pass_mark
        self._columns = columns = columns_of(table, of_a_class=of_a_class)
        self.is_a_list = columns.layout == "list"
        self.has_students = bool(columns.students) or columns.layout == "students across"

    @cached_property
    def names(self) -> dict[str, int | None]:
        """What the table calls its concepts, each with a line that has it."""
        table, columns = self._table, self._columns
        if columns.concept is None:
            return {table.header[column]: table.header_line for column in columns.marks}
        return {name: line for name, line in zip(self._named, table.lines, strict=True) if name}

    def passed(self, concepts: Mapping[str, str]) -> Passed:
        """`concepts` gives the id for each name that has one."""
        read = {"concepts across": self._concepts_across, "students across": self._students_across}
        found = read.get(self._columns.layout, self._rows)(concepts)
        if faults := self._table.problems:
            raise InputError(sorted(dict.fromkeys(faults), key=lambda fault: fault.line or 0))
        return found

    def _rows(self, concepts: Mapping[str, str]) -> Passed:
        """A later mark replaces an earlier one. If their dates do not tell, the worse counts."""
        columns, students, found = self._columns, self._students(), defaultdict[str, Any](dict)
        rows = [row for row, name in enumerate(self._named) if name in concepts or not name]
        said = [self._verdicts([column], rows, self._maxima())[0] for column in columns.marks]
        verdicts = said[0] if len(said) == 1 else list(map(_together, *said)) if said else None
        days, are_days_unclear = self._days()
        judged = zip(rows, verdicts or [True] * len(rows), strict=True)
        for row, passed in sorted(judged, key=lambda pair: days[pair[0]]) if days else judged:
            name, student = self._named[row], students[row]
            if not name or (columns.students and not student):
                if passed is not None and said:
                    self._fault(row, "is marked, but has no name. Add one.")
                continue
            own = found[student]
            if passed is not None:
                earlier = own.pop(concepts[name], passed)
                own[concepts[name]] = passed and (earlier or not are_days_unclear)
                if are_days_unclear and earlier != passed and not self.notes:
                    self._note(row, "of two marks, the worse counts. Write dates as 2025-03-31.")
        return {student: found[student] for student in dict.fromkeys(students) if student} or found

    def _concepts_across(self, concepts: Mapping[str, str]) -> Passed:
        table, students = self._table, self._students()
        columns = [column for column in self._columns.marks if table.header[column] in concepts]
        most = self._row_of_maxima(columns)
        rows = [
            row
            for row, name in enumerate(students)
            if row != most and not _SUMMARY.fullmatch(spelling(name))
            if name or any(marks.bare_number(table.columns[c][row]) is not None for c in columns)
        ]
        for row in (row for row in rows if not students[row]):
            self._fault(row, "has marks, but no student's name. Add one.")
        # A system may export a concept's points beside its percentage, which is the surer.
        exact = {concepts[h] for h in concepts if marks.is_percent_heading(h)}
        headers = ((c, table.header[c]) for c in columns)
        columns = [c for c, h in headers if marks.is_percent_heading(h) or concepts[h] not in exact]
        found: Passed = {students[row]: {} for row in rows}
        owners = [found[students[row]] for row in rows]
        for column, verdicts in zip(columns, self._verdicts(columns, rows, most), strict=True):
            concept = concepts[table.header[column]]
            for own, passed in zip(owners, verdicts, strict=True):
                if passed is not None:
                    own[concept] = passed and own.get(concept, True)
        return found

    def _students_across(self, concepts: Mapping[str, str]) -> Passed:
        header, columns, found = self._table.header, self._columns.marks, Passed()
        rows = [row for row, name in enumerate(self._named) if name in concepts]
        for column, said in zip(
            columns, self._verdicts(columns, rows, self._maxima()), strict=True
        ):
            student = header[column] + f" (column {column + 1})" * (
                header.count(header[column]) > 1
            )
            pairs = zip(rows, said, strict=True)
            found[student] = {concepts[self._named[r]]: p for r, p in pairs if p is not None}
        return found

    def _verdicts(
        self, columns: Sequence[int], rows: Sequence[int], maxima: Sequence[Any] | int | None
    ) -> list[list[bool | None]]:
        """`maxima` are a cell for each row, or else the row that has one for each column."""
        table = self._table
        cells = {column: [table.columns[column][row] for row in rows] for column in columns}
        numbers = {column: marks.numbers_in(cells[column]) for column in columns}
        unscaled = (numbers[c] for c in columns if not marks.maximum_in(table.header[c]))
        everywhere, found = set[float]().union(*unscaled), []
        for column in columns:
            heading, own = table.header[column], numbers[column]
            scale = marks.scale_of(own, everywhere, heading if table.delimiter else "")
            most: Sequence[Any] = [marks.maximum_in(heading) or ""] * len(rows)
            if isinstance(maxima, int):
                most = [table.columns[column][maxima] or most[0]] * len(rows) if rows else []
            elif maxima is not None and not marks.is_percent_heading(heading):
                most = [maxima[row] for row in rows]
            is_low = scale == "percent" and 1 < max(own, default=0) <= _LOW_FOR_A_PERCENTAGE
            if is_low and not (any(most) or self.notes or marks.is_percent_heading(heading)):
                advice = "If they are points, write them as 17/20, or add a column or row Out of."
                self._note(None, f"the marks under '{heading}' are low for percentages. {advice}")
            found.append(self._judged(list(zip(cells[column], most, strict=True)), rows, scale))
        return found

    def _judged(
        self, pairs: Sequence[tuple[Any, Any]], rows: Sequence[int], scale: marks.Scale
    ) -> list[bool | None]:
        """Each different pair of a mark and its maximum is judged once."""
        verdicts: dict[tuple[Any, Any], bool | None] = dict.fromkeys(pairs)
        for pair in verdicts:
            try:
                verdicts[pair] = marks.passes(*pair, scale, self._pass_mark)
            except marks.MarkError as error:
                self._fault(rows[pairs.index(pair)], str(error))
        return [verdicts[pair] for pair in pairs]

    def _maxima(self) -> list[Any] | None:
        column = self._columns.out_of
        return None if column is None else self._table.columns[column]

    def _row_of_maxima(self, columns: Sequence[int]) -> int | None:
        table = self._table
        for line, cells in (r for s in sheets_of(self.path) for r in _rows_above(s, table)):
            if MAXIMUM.fullmatch(spelling(as_text(next(filter(None, cells), "")))):
                raise InputError.at(
                    self.path, line, "gives the most points. Move it below the header."
                )
        for row, title in enumerate(map(spelling, self._students())):
            if title in _UNSURE_MAXIMUM and row == 0 and len(table.lines) > 1:
                marked = (table.columns[column] for column in columns)
                if all(
                    marks.bare_number(c[0]) == max(marks.numbers_in(c), default=0) for c in marked
                ):
                    self._note(row, "was taken for the most points, and not for a student.")
                    return row
            elif title not in _UNSURE_MAXIMUM and MAXIMUM.fullmatch(title):
                return row
        return None

    @cached_property
    def _named(self) -> list[str]:
        return list(map(cache(as_text), self._table.columns[self._columns.concept or 0]))

    def _students(self) -> list[str]:
        """Two students of one name are told apart by their id, or else by their row."""
        table, columns = self._table, self._columns
        if not columns.students:
            return [""] * len(table.lines)
        join = cache(lambda *cells: " ".join(filter(None, map(as_text, cells))))
        names = list(map(join, *(table.columns[column] for column in columns.students)))
        if columns.student_id is not None:
            ids = list(map(join, table.columns[columns.student_id]))
        elif columns.concept is None:
            ids = [f"line {line}" for line in table.lines]
        else:
            return names
        pairs = list(zip(names, ids, strict=True))
        namesakes = Counter(name for name, own in set(pairs) if own and name)
        return [f"{name} ({own})" if namesakes[name] > 1 else name for name, own in pairs]

    def _days(self) -> tuple[list[str], bool]:
        """Each row's date as text that sorts, and whether there are dates that cannot be read."""
        header = self._table.header
        column = next((c for c, name in enumerate(header) if _A_DATE.search(spelling(name))), None)
        days = [] if column is None else typed_column("date", self._table.columns[column]).values
        if all(isinstance(day, date) for day in days if day):
            return [str(day or "") for day in days], False
        return [], True

    def _note(self, row: int | None, message: str) -> None:
        line = None if row is None else self._table.lines[row]
        self.notes.append(str(Problem(self.path, line, message)))

    def _fault(self, row: int, message: str) -> None:
        self._table.problems.append(Problem(self.path, self._table.lines[row], message))


def _rows_above(sheet: Sheet, table: Table) -> list[Row]:
    if sheet.delimiter != table.delimiter:
        return []
    return [row for row in islice(sheet.rows(), table.header_line) if row[0] < table.header_line]


def _together(*verdicts: bool | None) -> bool | None:
    """Of a row with both a tick and a score, either can fail it."""
    return False if False in verdicts else True if True in verdicts else None
