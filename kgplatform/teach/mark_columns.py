"""Tells which columns of a table of marks hold the students, the concepts and the marks."""

import re
from dataclasses import dataclass
from typing import Literal

from kgplatform.core.errors import InputError
from kgplatform.files.tables.table import Table, position, spelling
from kgplatform.teach import marks

EXPECTED = "A grade book starts with Student,Concept,Score, or with Student and the concepts."
# The heading of a column, or the first cell of a row, that gives the most points.
MAXIMUM = re.compile(
    r"(total|max(imum)?|possible|outof)(points|pts|score|marks?|grade|possible)?"
    r"|(points|pts|marks)(possible|available)"
)

_CONCEPTS = ("concept", "conceptlabel", "conceptname", "concepts")
_LIKE_CONCEPTS = (
    *("topic", "skill", "standard", "outcome", "assignment", "assignmentname", "item"),
    *("conceptid", "course"),
)
_STUDENTS = ("student", "studentname", "students", "learner", "pupil", "fullname")
_NAMES = ("name", "label")
_FIRST_NAMES, _LAST_NAMES = ("firstname", "givenname"), ("lastname", "surname", "familyname")
_IDS = (
    *("studentid", "studentnumber", "studentno", "sisuserid", "idnumber", "userid", "user"),
    *("username", "email", "emailaddress"),
)
_SCORE = re.compile(
    r"(final|quiz|test|exam|raw)?(scores?|marks?|grade|result|mastery|percent(age)?|pct)"
    r"(percent|earned|(outof)?\d+)?"
)
_POINTS = re.compile(r"(points|pts)(earned|scored)?|earned(points)?|correct")
_AN_ASSESSMENT = re.compile(r"quiz|test|exam|score|mark|grade|%", re.IGNORECASE)
# What a school's system exports beside the marks.
_BOOKKEEPING = re.compile(
    r"id|no|number|section|group|class|period|year|institution|department|notes?|comments?"
    r"|\w*date\w*|sis\w+|integrationid|last(downloaded|access)\w*|availability|overall"
    r"|(course|overall)?(total|average|mean|grade)(real|percentage|points)?"
    r"|\w*(current|final)(score|points|grade)"
)


@dataclass(frozen=True)
class Columns:
    """The `marks` are of the `concept` in their row, or of the concept or student in their header.

    A list has no marks: each of its concepts is mastered.
    """

    layout: Literal["list", "rows", "concepts across", "students across"]
    concept: int | None = None
    students: tuple[int, ...] = ()
    student_id: int | None = None
    marks: tuple[int, ...] = ()
    out_of: int | None = None


def is_header(cells: list[str]) -> bool:
    """A word such as Outcome or Email may be a concept in a list, so it needs company."""
    if position(cells, (*_CONCEPTS, *_NAMES)) is not None:
        return True
    has_marks = any(_is_score(cell) or spelling(cell) in marks.DONE for cell in cells)
    words = (*_STUDENTS, *_LAST_NAMES, *_IDS, *(_LIKE_CONCEPTS if has_marks else ()))
    return sum(map(bool, cells)) > 1 and position(cells, words) is not None


def columns_of(table: Table, *, of_a_class: bool) -> Columns:
    header, concept = table.header, _concept_column(table)
    students = _student_columns(header)
    if (name := position(header, _NAMES)) is not None and not students:
        is_listed_once = len(set(table.columns[name])) == len(table.lines)
        has_concepts = concept is not None and spelling(header[concept]) in _CONCEPTS
        if of_a_class or has_concepts or (concept is not None and not is_listed_once):
            students = (name,) if spelling(header[name]) == "name" else ()
        else:
            concept = name
    has_repeats = concept is None or len(set(table.columns[concept])) < len(table.lines)
    student_id = position(header, (*_IDS, *["id"] * has_repeats))
    students = students or tuple(each for each in [student_id] if each is not None)
    others = table.other_columns([*students, concept, student_id])
    unknown = [column for column in others if not _is_bookkeeping(header[column])]
    across = tuple(column for column in unknown if _has_marks(table, column))
    if concept is None:
        return Columns("concepts across", None, students, student_id, tuple(unknown))
    out_of = next((c for c in others if MAXIMUM.fullmatch(spelling(header[c]))), None)
    scored = _mark_columns(table, others, has_a_maximum=out_of is not None)
    if of_a_class and not (students or scored):
        named = tuple(column for column in across if column != out_of)
        return Columns("students across", concept, marks=named, out_of=out_of)
    if not scored and students and spelling(header[concept]) == "course" and len(across) > 1:
        return Columns("concepts across", None, students, student_id, across)
    unknown = [column for column in unknown if column != out_of]
    scored = scored or _other_marks(table, unknown, must_have=bool(students or out_of))
    return Columns("rows" if scored else "list", concept, students, student_id, scored, out_of)


def _concept_column(table: Table) -> int | None:
    """A course may well have a concept called Topic, whose column then holds marks."""
    has_scores = any(map(_is_score, table.header))
    for key in (*_CONCEPTS, *_LIKE_CONCEPTS):
        column = position(table.header, [key])
        if column is not None and (column == 0 or has_scores or not _has_marks(table, column)):
            return column
    return None


def _student_columns(header: list[str]) -> tuple[int, ...]:
    whole, first, last = (position(header, k) for k in (_STUDENTS, _FIRST_NAMES, _LAST_NAMES))
    return tuple(c for c in ((first, last) if whole is None else (whole,)) if c is not None)


def _mark_columns(table: Table, columns: list[int], *, has_a_maximum: bool) -> tuple[int, ...]:
    """At most one column of ticks, and the one of scores that says most."""
    names = {column: spelling(table.header[column]) for column in columns}
    ticks = [c for c, name in names.items() if name in (*marks.DONE, "pass", "passed")]
    scores = [c for c, name in names.items() if _SCORE.fullmatch(name) or table.header[c] == "%"]
    scores.sort(key=lambda column: not marks.is_percent_heading(table.header[column]))
    if has_a_maximum or not ticks:
        scores += [c for c, name in names.items() if _POINTS.fullmatch(name)]
    found = (*ticks[:1], *scores[:1])
    return found or tuple(c for c, name in names.items() if name == "status")


def _other_marks(table: Table, columns: list[int], *, must_have: bool) -> tuple[int, ...]:
    """Refuse marks under an unknown header: ignoring them would count every row as mastered."""
    named = (column for column in columns if _AN_ASSESSMENT.search(table.header[column]))
    assessed = [column for column in named if _has_marks(table, column)]
    if len(assessed) == 1:
        return (assessed[0],)
    for column in columns:
        if must_have or column in assessed or marks.are_verdicts(set(table.columns[column])):
            heading = table.header[column]
            message = f"'{heading}' looks like a column of marks. Call it Score, or remove it."
            raise InputError.at(table.path, table.header_line, message)
    return ()


def _is_score(heading: str) -> bool:
    return bool(_SCORE.fullmatch(spelling(heading)) or _POINTS.fullmatch(spelling(heading)))


def _is_bookkeeping(heading: str) -> bool:
    return spelling(heading) in _IDS or bool(_BOOKKEEPING.fullmatch(spelling(heading)))


def _has_marks(table: Table, column: int) -> bool:
    """Mostly, so that a stray word among them is an error and does not hide the column."""
    cells = [cell for cell in set(table.columns[column]) if not marks.is_silent(cell)]
    return 2 * sum(map(marks.is_mark, cells)) >= len(cells)
