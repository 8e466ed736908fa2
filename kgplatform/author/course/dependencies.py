"""Has the model say what each concept needs, and sends its faults back to it."""

import json
import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence

from kgplatform.author.course.interview import Interview
from kgplatform.author.course.labels import identity, label_of
from kgplatform.author.course.soundness import sound
from kgplatform.models.chat import Reply
from kgplatform.models.session import object_of

log = logging.getLogger(__name__)

BATCH = 20
CORRECTION_ROUNDS = 3
_MOST_PREREQUISITES = 4
_LARGEST_ENUM = 250  # Beyond this, OpenAI limits the length of a schema's choices.
_SYSTEM = """\
You are given the concepts of a course. For each one that you are asked about, name its direct \
prerequisites: the concepts in the list that a student must understand first. A prerequisite is \
more basic than the concept, never a special case or an application of it. Most concepts have one \
to three, and the few most basic have none. Copy labels exactly. Reply with JSON on one line."""
_EXAMPLE = {
    "Cell": [],
    "Mutation": ["Gene"],
    "DNA": ["Cell", "Molecule"],
    "Molecule": [],
    "Natural Selection": ["Mutation"],
    "Gene": ["DNA"],
}


def assign(interview: Interview, course: str) -> None:
    """Ask once about every concept that has no answer yet."""
    draft = interview.draft
    _ask_about(interview, course, {c: "" for c in draft.concepts if c not in draft.needs})


def correct(interview: Interview, course: str, rounds: int = CORRECTION_ROUNDS) -> None:
    """Ask again about the concepts at fault, until none is or a round mends nothing."""
    draft = interview.draft
    _, faults = sound(draft.concepts, draft.needs)
    while faults and draft.corrections < rounds:
        log.info("Correcting %d fault(s), round %d", len(faults), draft.corrections + 1)
        problems = defaultdict(list)
        for fault in faults:
            problems[fault.concept].append(fault.problem)
        before = dict(draft.needs)
        _ask_about(interview, course, {c: " ".join(each) for c, each in problems.items()})
        draft.corrections += 1
        _, left = sound(draft.concepts, draft.needs)
        if len(left) > len(faults):
            draft.needs = before
        interview.checkpoint()
        if len(left) >= len(faults):
            return
        faults = left


def _ask_about(interview: Interview, course: str, problems: Mapping[str, str]) -> None:
    asked = list(problems)
    for start in range(0, len(asked), BATCH):
        batch = {concept: problems[concept] for concept in asked[start : start + BATCH]}
        interview.draft.needs |= _answers(interview, course, batch)
        interview.checkpoint()
        log.info("Dependencies: %d of %d", start + len(batch), len(asked))


def _answers(interview: Interview, course: str, batch: Mapping[str, str]) -> dict[str, list[str]]:
    concepts = interview.draft.concepts
    choices = {"enum": concepts} if len(concepts) <= _LARGEST_ENUM else {}
    answer = object_of(
        {
            "concept": {"type": "string", "enum": list(batch)},
            "needs": interview.array({"type": "string", **choices}, 0, _MOST_PREREQUISITES),
        }
    )
    example = {"answers": [{"concept": name, "needs": needs} for name, needs in _EXAMPLE.items()]}
    turns: list[str | Reply] = [
        _prompt("Biology", list(_EXAMPLE), dict.fromkeys(_EXAMPLE, "")),
        Reply(json.dumps(example, separators=(",", ":"))),
        _prompt(course, concepts, batch),
    ]
    known = {identity(concept): concept for concept in concepts}

    def spelled(value: object) -> str:
        label = label_of(value)
        return known.get(identity(label), label or ascii(value)[:40])

    items = interview.ask(_SYSTEM, turns, "answers", interview.array(answer, len(batch), len(batch)))
    answers: dict[str, list[str]] = {}
    for item in items:
        match item:
            case {"concept": concept, "needs": list(needs)} if spelled(concept) in batch:
                answers.setdefault(spelled(concept), list(dict.fromkeys(map(spelled, needs))))
    return answers


def _prompt(course: str, concepts: Sequence[str], batch: Mapping[str, str]) -> str:
    """What is the same for every batch comes first, where a server can reuse it."""
    lines = [f"- {c} (Your last answer was wrong. {p})" if p else f"- {c}" for c, p in batch.items()]
    return f"Course: {course}\nConcepts: {'; '.join(concepts)}\n\nAnswer for:\n" + "\n".join(lines)
