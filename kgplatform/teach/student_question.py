"""Reads what a student asked: which concepts it is about, and which of them confuse the student."""

import re
from dataclasses import dataclass, field

from kgplatform.course.course import Course
from kgplatform.language.english.words import stems
from kgplatform.retrievers.text.question_types import term_asked_for
from kgplatform.teach.matching import ConceptMatcher
from kgplatform.teach.strategies import Student

_NOT = r"(?:n['\u2019]?t|\bnot|\bnever|\bcannot|\bno longer)"
_CONFUSION = re.compile(
    rf"{_NOT}( \w+){{0,2}} (understand|understood|get|got|grasp|follow|remember|know|see|do|click"
    r"|sure|clear|make sense|figure|wrap)\b|\bno (sense|idea|clue)\b"
    r"|\b(confus\w+|struggl\w+|stuck|forg[eo]t\w*|shaky|rusty|fuzzy|hazy|unclear|unsure|baffl\w+"
    r"|puzzl(ed|ing)|(am|m|feel|get|got)( \w+)? lost|trouble|difficult(y|ies) with|hard time"
    r"|(too|so|really) (hard|difficult)|keep \w+ing|mix\w* up|help (me )?(with|understand)"
    r"|remind me|refresh\w*|revise|review|revisit|recap|explain|go over|again|fail\w*|bad at"
    r"|can(?:not|['\u2019]?t)(?! wait))\b",
    re.IGNORECASE,
)
_NO_CONFUSION = re.compile(
    rf"({_NOT}|\bno)( \w+){{0,2}} (trouble|confus|struggl|stuck)|\b(what|where) (to|I should)\b",
    re.IGNORECASE,
)
_EASE = re.compile(
    r"\b(know|understand|get|mastered|finished|learn(ed|t)|done|fine|easy|comfortable|good at)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"[.;!?]\s+|,? \b(?:but|though|although|however|whereas|while|yet)\b"
    r"|(?:,| and| so| now) (?=(?:I|can|could|please|what|how|do|don'?t|am|now)\b)",
    re.IGNORECASE,
)
_OF_NO_SUBJECT = stems(
    "next now study learn start begin continue go work help need want recommend suggest ready try "
    "topic concept thing something anything else take first best good today m am"
)
# A cosine with a concept's name: below the first they are unrelated, above the second nearly one.
_CLOSE, _THE_SAME = 0.4, 0.6


@dataclass(frozen=True)
class Question:
    """`text` is empty if the question has no subject, as "What next?" has none."""

    text: str = ""
    named: list[str] = field(default_factory=list)
    close: set[str] = field(default_factory=set)
    confusing: list[str] = field(default_factory=list)
    fits_nothing: bool = False

    def is_about(self, concept: str) -> bool:
        return concept in self.named or concept in self.close


def read_question(student: Student, matcher: ConceptMatcher) -> Question:
    text, course = student.question, student.course
    named = matcher.named(text)
    if not named and stems(text) <= _OF_NO_SUBJECT:
        return Question()
    cosines = matcher.similarity(text, list(course.concepts)) if matcher.has_vectors else {}
    close = {concept for concept, cosine in cosines.items() if cosine >= _CLOSE}
    confusing = _confusing(text, course, matcher)
    if _shows_doubt(text) and not named:
        nearest = sorted(close, key=lambda concept: -cosines[concept])[:1]
        confusing = [concept for concept in nearest if cosines[concept] >= _THE_SAME]
    return Question(text, named, close, confusing, bool(cosines) and not (named or close))


def _confusing(text: str, course: Course, matcher: ConceptMatcher) -> list[str]:
    """The concepts named in a clause that shows doubt, or else in one that does not show ease."""
    if asked := term_asked_for(text):
        named = matcher.named(asked.term)
        if defined := [c for c in named if stems(course.name(c)) == stems(asked.term)]:
            return defined
    clauses = _CLAUSE_END.split(text)
    doubtful = list(filter(_shows_doubt, clauses))
    others = [clause for clause in clauses if doubtful and not _EASE.search(clause)]
    found = ([c for clause in each for c in matcher.named(clause)] for each in (doubtful, others))
    return list(dict.fromkeys(next(filter(None, found), [])))


def _shows_doubt(clause: str) -> bool:
    return bool(_CONFUSION.search(clause) and not _NO_CONFUSION.search(clause))
