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
_SUGGESTIONS = {
    "Title": "Start with the course's name as a heading.",
    "Overview": "Say in a paragraph what the course is about, and why it matters.",
    "Audience": "Say under 'Audience' who it is for: that sets how fine the concepts are.",
    "Prerequisites": "Say under 'Prerequisites' what students already know, even if it is nothing.",
    "Topics": "List {} or more under 'Topics', in teaching order; it has {}.",
    "Exclusions": "List nearby topics under 'Not covered', to keep them out of the graph.",
    "Outcomes": "Add one under 'Outcomes' with a verb such as {}.",
}


@dataclass(frozen=True)
class Criterion:
    """The points for one part of a description. `suggestion` is empty at full marks."""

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
    criteria = [
        _criterion("Title", 5, description.title is not None),
        _criterion("Overview", 10, prose / _ENOUGH_OVERVIEW_WORDS),
        _criterion("Audience", 10, _mentions(lines, _AUDIENCE)),
        _criterion("Prerequisites", 10, _mentions(lines, _PREREQUISITES)),
        _criterion("Topics", 25, topics / _ENOUGH_TOPICS, _ENOUGH_TOPICS, topics),
        _criterion("Exclusions", 10, _mentions(lines, _EXCLUDED)),
    ]
    for level, others in _LEVELS.items():
        is_met, examples = not verbs.isdisjoint([level, *others.split()]), others.split()[:3]
        criteria.append(_criterion(f"Outcomes: {level}", 5, is_met, ", ".join(examples)))
    return criteria


def _criterion(name: str, out_of: int, share: float, *blanks: object) -> Criterion:
    suggestion = _SUGGESTIONS[name.partition(":")[0]].format(*blanks) if share < 1 else ""
    return Criterion(name, int(min(share, 1) * out_of), out_of, suggestion)


def _under(lines: list[Line], pattern: str) -> list[Line]:
    return [
        line for line in lines if any(re.search(pattern, h, re.IGNORECASE) for h in line.headings)
    ]


def _mentions(lines: list[Line], pattern: str) -> bool:
    """Whether the pattern is in a sentence, or in the heading of a section that is not empty."""
    sentences = (line.text for line in lines if not line.is_heading)
    return bool(_under(lines, pattern)) or any(re.search(pattern, s, re.I) for s in sentences)


def _is_item(line: Line) -> bool:
    return bool(_ITEM.match(line.text))


def _topics_in(line: Line) -> int:
    """Count a list item as one topic, and a line of short phrases as one for each phrase."""
    phrases = re.split("[,;]", line.text)
    is_run = not _is_item(line) and all(len(phrase.split()) <= 6 for phrase in phrases)
    return len(phrases) if is_run else 1
