"""Reads what a student asked: which concepts it is about, and which of them confuse the student."""

import re
from dataclasses import dataclass, field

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
    r"|remind me|refresh\w*|revise|review|revisit|recap|explain|go over|again)\b",
    re.IGNORECASE,
)
_EASE = re.compile(
    r"\b(know|understand|get|mastered|finished|learn(ed|t)|done|fine|easy|comfortable|good at)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"[.;!?]\s+|,? \b(?:but|though|although|however|whereas|while|yet)\b"
    r"|(?:,| and| so| now) (?=I\b)",
    re.IGNORECASE,
)
_OF_NO_SUBJECT = stems(
    "next now study learn start begin continue go work help need want recommend suggest ready try "
    "topic concept thing something anything else take first best good today m am"
)
# A cosine with a concept's name: below the first they are unrelated, above the second nearly one.
_CLOSE, _THE_SAME = 0.3, 0.6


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
    confusing = _confusing(text, matcher)
    if _CONFUSION.search(text) and not named:
        nearest = sorted(close, key=lambda concept: -cosines[concept])[:1]
        confusing = [concept for concept in nearest if cosines[concept] >= _THE_SAME]
    return Question(text, named, close, confusing, bool(cosines) and not (named or close))


def _confusing(text: str, matcher: ConceptMatcher) -> list[str]:
    """The concepts named in a clause that shows doubt, or else in one that does not show ease."""
    if asked := term_asked_for(text):
        return [c for c in matcher.named(asked.term) if asked.is_surely_a_term]
    clauses = _CLAUSE_END.split(text)
    doubtful = [clause for clause in clauses if _CONFUSION.search(clause)]
    others = [clause for clause in clauses if doubtful and not _EASE.search(clause)]
    found = ([c for clause in each for c in matcher.named(clause)] for each in (doubtful, others))
    return list(dict.fromkeys(next(filter(None, found), [])))
