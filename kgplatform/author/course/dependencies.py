"""Has the model name each concept's prerequisites, and asks it to correct invalid answers."""

import json
import logging
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import networkx as nx

from kgplatform.author.course.labels import label_key, label_of
from kgplatform.author.course.prompter import Prompter
from kgplatform.author.course.repair import acyclic, repaired
from kgplatform.models.chat import Reply
from kgplatform.models.session import array_of, object_of

log = logging.getLogger(__name__)

CORRECTION_ROUNDS = 3
_MOST_PREREQUISITES = 4
_LARGEST_ENUM = 250  # Beyond this, OpenAI limits the length of a schema's choices.
_SYSTEM = """\
You are given the concepts of a course. A concept's direct prerequisites are the one to three \
other concepts in the list that a student must understand just before it. A prerequisite is more \
basic than the concept, never a special case or an application of it. Copy labels exactly. Reply \
with JSON on one line."""
_EXAMPLE_CONCEPTS = ("Cell", "Mutation", "DNA", "Molecule", "Natural Selection", "Gene", "Trait")
_EXAMPLE_NEEDS = {
    "Mutation": ["Gene"],
    "DNA": ["Cell", "Molecule"],
    "Natural Selection": ["Mutation", "Trait"],
    "Gene": ["DNA"],
}


def assign(prompter: Prompter, course: str, batch_size: int) -> None:
    """Ask once about every concept that has no answer yet.

    The foundations are chosen first, so that every other concept can be made to name a
    prerequisite. Allowed to answer "none", a small model does so for nearly all.
    """
    draft = prompter.draft
    if not draft.needs:
        draft.needs = {concept: [] for concept in _foundations(prompter, course)}
        prompter.checkpoint()
    unanswered = {concept: "" for concept in draft.concepts if concept not in draft.needs}
    _ask_about(prompter, course, unanswered, batch_size)


def correct(prompter: Prompter, course: str, batch_size: int) -> None:
    """Ask again about the concepts with faults, until none is left or a round fixes none."""
    draft = prompter.draft
    _, faults = repaired(draft.concepts, draft.needs)
    while faults and draft.corrections < CORRECTION_ROUNDS:
        log.info("Correcting %d fault(s), round %d", len(faults), draft.corrections + 1)
        problems = defaultdict(list)
        for fault in faults:
            problems[fault.concept].append(fault.problem)
        before = dict(draft.needs)
        to_fix = {concept: " ".join(each) for concept, each in problems.items()}
        _ask_about(prompter, course, to_fix, batch_size)
        draft.corrections += 1
        _, left = repaired(draft.concepts, draft.needs)
        if len(left) > len(faults):
            draft.needs = before
        prompter.checkpoint()
        if len(left) >= len(faults):
            return
        faults = left


def _foundations(prompter: Prompter, course: str) -> list[str]:
    concepts = prompter.draft.concepts
    count = max(2, round(math.sqrt(len(concepts)) / 2))
    question = (
        f"Which {count} are the most basic, and need no other? "
        'Reply as {"foundations": ["...", "..."]}.'
    )
    array = array_of(_one_of(concepts), count, count)
    items = prompter.ask(_SYSTEM, _turns(course, concepts, question), "foundations", array)
    return [name for name in map(_speller(concepts), items) if name in concepts][:count]


def _ask_about(prompter: Prompter, course: str, problems: Mapping[str, str], size: int) -> None:
    asked = list(problems)
    for start in range(0, len(asked), size):
        batch = {concept: problems[concept] for concept in asked[start : start + size]}
        prompter.draft.needs |= _answers(prompter, course, batch)
        prompter.checkpoint()
        log.info("Dependencies: %d of %d", start + len(batch), len(asked))


def _answers(prompter: Prompter, course: str, batch: Mapping[str, str]) -> dict[str, list[str]]:
    concepts = prompter.draft.concepts
    graph, _ = acyclic(concepts, prompter.draft.needs)
    # What would close a cycle for every concept of the batch need not be offered.
    barred = set.intersection(*({concept, *nx.ancestors(graph, concept)} for concept in batch))
    choices = [concept for concept in concepts if concept not in barred] or concepts
    needs_schema = array_of(_one_of(choices), 1, _MOST_PREREQUISITES)
    answer = object_of({"concept": _one_of(list(batch)), "needs": needs_schema})
    array = array_of(answer, len(batch), len(batch))
    spelled = _speller(concepts)
    answers: dict[str, list[str]] = {}
    for item in prompter.ask(_SYSTEM, _turns(course, concepts, _about(batch)), "answers", array):
        match item:
            case {"concept": concept, "needs": list(needs)} if spelled(concept) in batch:
                answers.setdefault(spelled(concept), list(dict.fromkeys(map(spelled, needs))))
    return answers


def _turns(course: str, concepts: Sequence[str], question: str) -> list[str | Reply]:
    """A worked example and then the question, in that order so that a server can cache it."""
    example = [{"concept": concept, "needs": needs} for concept, needs in _EXAMPLE_NEEDS.items()]
    prompt = "Course: {}\nConcepts: {}\n\n{}".format
    return [
        prompt("Biology", "; ".join(_EXAMPLE_CONCEPTS), _about(dict.fromkeys(_EXAMPLE_NEEDS, ""))),
        Reply(json.dumps({"answers": example}, separators=(",", ":"))),
        prompt(course, "; ".join(concepts), question),
    ]


def _about(problems: Mapping[str, str]) -> str:
    lines = (f"- {c} (Correct this: {p})" if p else f"- {c}" for c, p in problems.items())
    return "\n".join(["Name the direct prerequisites of:", *lines])


def _one_of(names: list[str]) -> dict[str, Any]:
    return {"type": "string", **({"enum": names} if len(names) <= _LARGEST_ENUM else {})}


def _speller(concepts: Sequence[str]) -> Callable[[object], str]:
    """A function that gives a name as the list spells it, or else in a form safe to print."""
    known = {label_key(concept): concept for concept in concepts}
    return lambda value: known.get(label_key(label_of(value)), label_of(value) or ascii(value)[:40])
