"""Scores a course description out of 100, by rule: the score is free, and the same every time."""

import re
from dataclasses import dataclass

from kgplatform.author.course.description import Description, Line

GOOD_SCORE = 70
_ENOUGH_TOPICS = 10
_ENOUGH_OVERVIEW_WORDS = 30
_ITEM = re.compile(r"(?:[-*+•]|\d+[.)]) ")
_AUDIENCE = r"audience|intended for|aimed at|designed for|who .*\bfor\b|^level$"
_PREREQUISITES = r"pre-?req|prior (?:knowledge|experience)|assumed|assumes|^background$"
_EXCLUDED = r"not (?:be )?(?:cover|includ)|exclu|out of scope|beyond the scope"
_OUTCOMES = r"outcomes?|objectives?|goals?|able to|bloom"
_TOPICS = r"topics?|outline|syllabus|contents?|concepts|schedule|\b(?:unit|week|module|chapter)s?\b"
# The revised Bloom's taxonomy: each level, and other verbs that outcomes at that level start with.
_LEVELS = {
    "remember": "define list recall name identify state recognize recognise",
    "understand": "explain describe summarize summarise interpret classify discuss",
    "apply": "use solve calculate compute implement demonstrate",
    "analyze": "compare contrast distinguish examine trace analyse",
    "evaluate": "assess justify judge critique defend recommend",
    "create": "design build develop compose construct formulate",
}


@dataclass(frozen=True)
class Criterion:
    """`suggestion` is empty at full marks."""

    name: str
    points: int
    out_of: int
    suggestion: str


def score(description: Description) -> list[Criterion]:
    lines = description.lines
    outcomes = _under(lines, _OUTCOMES)
    excluded = _under(lines, _EXCLUDED)
    elsewhere = {*outcomes, *excluded, *_under(lines, f"{_AUDIENCE}|{_PREREQUISITES}")}
    rest = [line for line in lines if line not in elsewhere]
    topics = sum(map(_topics_in, _under(rest, _TOPICS) or filter(_is_item, rest)))
    prose = sum(len(line.text.split()) for line in rest if not (line.is_heading or _is_item(line)))
    verbs = set(re.findall(r"\w+", " ".join(line.text for line in outcomes).casefold()))
    shares = [
        ("Title", 5, description.title is not None, "Start with the course's name as a heading."),
        (
            "Overview",
            10,
            prose / _ENOUGH_OVERVIEW_WORDS,
            "Say in a paragraph what the course is about, and why it matters.",
        ),
        (
            "Audience",
            10,
            _mentions(lines, _AUDIENCE),
            "Say under 'Audience' who it is for: that sets how fine the concepts are.",
        ),
        (
            "Prerequisites",
            10,
            _mentions(lines, _PREREQUISITES),
            "Say under 'Prerequisites' what students already know, even if it is nothing.",
        ),
        (
            "Topics",
            25,
            topics / _ENOUGH_TOPICS,
            f"List {_ENOUGH_TOPICS} or more under 'Topics', in teaching order; it has {topics}.",
        ),
        (
            "Exclusions",
            10,
            _mentions(lines, _EXCLUDED),
            "List nearby topics under 'Not covered', to keep them out of the graph.",
        ),
        *(
            (
                f"Outcomes: {level}",
                5,
                not verbs.isdisjoint([level, *others.split()]),
                f"Add one under 'Outcomes' with a verb such as {', '.join(others.split()[:3])}.",
            )
            for level, others in _LEVELS.items()
        ),
    ]
    return [
        Criterion(name, int(min(share, 1) * out_of), out_of, "" if share >= 1 else suggestion)
        for name, out_of, share, suggestion in shares
    ]


def _under(lines: list[Line], pattern: str) -> list[Line]:
    return [
        line for line in lines if any(re.search(pattern, h, re.IGNORECASE) for h in line.headings)
    ]


def _mentions(lines: list[Line], pattern: str) -> bool:
    """In a section that is not empty, or in a sentence."""
    sentences = (line.text for line in lines if not line.is_heading)
    return bool(_under(lines, pattern)) or any(re.search(pattern, s, re.I) for s in sentences)


def _is_item(line: Line) -> bool:
    return bool(_ITEM.match(line.text))


def _topics_in(line: Line) -> int:
    """An item is one topic, and a run of short phrases is several."""
    phrases = re.split("[,;]", line.text)
    is_run = not _is_item(line) and all(len(phrase.split()) <= 6 for phrase in phrases)
    return len(phrases) if is_run else 1
