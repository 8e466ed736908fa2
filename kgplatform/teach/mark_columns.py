"""Tells which columns of a grade book hold the students, the concepts and the marks."""

import re
from dataclasses import dataclass

from kgplatform.core.errors import InputError
from kgplatform.files.tables.table import Table, position, spelling
from kgplatform.teach import marks

EXPECTED = "A grade book starts with Student,Concept,Score, or with Student and the concepts."

_CONCEPTS = (
    *("concept", "conceptlabel", "conceptname", "concepts", "topic", "skill", "standard"),
    *("outcome", "assignment", "assignmentname", "item", "conceptid", "course"),
)
_STUDENTS = ("student", "studentname", "students", "learner", "pupil", "fullname")
_NAMES = ("name", "label")
_FIRST_NAMES, _LAST_NAMES = ("firstname", "givenname"), ("lastname", "surname", "familyname")
_IDS = (
    *("studentid", "studentnumber", "sisuserid", "idnumber", "userid", "username"),
    *("email", "emailaddress"),
)
_OUT_OF = ("outof", "max", "maximum", "maxscore", "maxpoints", "possible", "pointspossible")
_MARK = re.compile(
    rf"{'|'.join(marks.DONE)}|status|pass(ed)?|result|mastery|points|percent(age)?|pct"
    r"|(final|quiz|test|exam)?(score|mark|grade)s?(percent|(outof)?\d+)?"
)
_AN_ASSESSMENT = re.compile(r"quiz|test|exam|score|mark|grade|%", re.IGNORECASE)
# What a school's system exports beside the marks.
_BOOKKEEPING = re.compile(
    r"id|no|number|section|group|class|period|year|institution|department|notes?|comments?|date"
    r"|sis\w+|integrationid|lastdownloaded\w*|(course|overall)?(total|average|mean|grade)(real|percentage)?"
    r"|overall|\w*(current|final)(score|points|grade)"
)


@dataclass(frozen=True)
class Columns:
    """`across` has a column for each concept or, if there is a `concept` column, each student."""

    students: tuple[int, ...] = ()
    student_id: int | None = None
    concept: int | None = None
    marks: tuple[int, ...] = ()
    out_of: int | None = None
    across: tuple[int, ...] = ()

    @property
    def has_marks(self) -> bool:
        return bool(self.marks or self.across)


def is_header(cells: list[str]) -> bool:
    return position(cells, (*_CONCEPTS, *_STUDENTS, *_NAMES, *_LAST_NAMES, *_IDS)) is not None


def columns_of(table: Table, *, of_a_class: bool) -> Columns | None:
    """In a class's book, Name is the student. In one student's list, it may be the concept."""
    header = table.header
    found = (position(header, [key]) for key in _CONCEPTS)
    # A course may well have a concept called Topic, whose column then has marks.
    concept = next((c for c in found if c is not None and not _is_a_concepts(table, c)), None)
    students = _student_columns(header, may_be_name=of_a_class or concept is not None)
    if concept is None and not students:
        concept = position(header, _NAMES)
    student_id, out_of = (
        position(header, (*_IDS, *["id"] * (concept is None))),
        position(header, _OUT_OF),
    )
    others = table.other_columns([*students, concept, student_id, out_of])
    scored = tuple(column for column in others if _MARK.fullmatch(spelling(header[column])))
    unknown = [c for c in others if not _is_bookkeeping(header[c])]
    across = tuple(column for column in unknown if _has_marks(table, column))
    if concept is None or (
        spelling(header[concept]) == "course" and students and len(across) > 1 and not scored
    ):
        return Columns(students, student_id, across=across) if students else None
    if of_a_class and not (students or scored):
        return Columns(concept=concept, out_of=out_of, across=across)
    return Columns(students, student_id, concept, scored or _other_marks(table, unknown), out_of)


def _student_columns(header: list[str], *, may_be_name: bool) -> tuple[int, ...]:
    first, last = position(header, _FIRST_NAMES), position(header, _LAST_NAMES)
    whole = position(header, (*_STUDENTS, *["name"] * may_be_name))
    if whole is None and first is not None and last is not None:
        return first, last
    found = (column for column in (whole, last, position(header, _IDS)) if column is not None)
    return tuple(found)[:1]


def _is_bookkeeping(heading: str) -> bool:
    return spelling(heading) in _IDS or bool(_BOOKKEEPING.fullmatch(spelling(heading)))


def _is_a_concepts(table: Table, column: int) -> bool:
    has_a_score = any(_MARK.fullmatch(spelling(name)) for name in table.header)
    return column > 0 and not has_a_score and _has_marks(table, column)


def _has_marks(table: Table, column: int) -> bool:
    """Mostly, so that a stray word among them is an error and does not hide the column."""
    cells = [cell for cell in set(table.columns[column]) if not marks.is_silent(cell)]
    return 2 * sum(map(marks.is_mark, cells)) >= len(cells)


def _other_marks(table: Table, columns: list[int]) -> tuple[int, ...]:
    """Refuse marks under an unknown header: ignoring them would count every row as mastered."""
    assessed = [
        c for c in columns if _AN_ASSESSMENT.search(table.header[c]) and _has_marks(table, c)
    ]
    if len(assessed) == 1:
        return (assessed[0],)
    for column in columns:
        cells = set(table.columns[column])
        is_judged = any(not marks.is_silent(c) and marks.bare_number(c) is None for c in cells)
        is_judged &= len(cells) > 1 and all(map(marks.is_mark, cells))
        if column in assessed or is_judged:
            heading = table.header[column]
            message = f"'{heading}' looks like a column of marks. Call it Score, or remove it."
            raise InputError.at(table.path, table.header_line, message)
    return ()
