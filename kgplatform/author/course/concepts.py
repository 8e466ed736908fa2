"""Has the model divide a course into units, then name the concepts of each.

The units are the graph's categories. Asking unit by unit spreads the concepts over the whole
course, and assigns every one a category without a further call.
"""

import logging
import math

from kgplatform.author.course.labels import label_key, label_of
from kgplatform.author.course.prompter import Prompter
from kgplatform.core.errors import ModelError
from kgplatform.models.session import array_of

log = logging.getLogger(__name__)

BATCH = 25
FEWEST_CONCEPTS = 3
_MOST_UNITS = 12
_TRIES = 3
_STRING = {"type": "string"}
_SYSTEM = """\
You design the learning graph of a course. A concept is one idea or skill that a student can \
master in a sitting. Its label is a noun phrase of one to four words in Title Case, in the \
description's language, such as "Chain Rule" or "Supply Curve". Leave out what the course \
excludes, and anything about running the course. Reply with JSON on one line.

The course description:

"""


def unit_count(concepts: int) -> int:
    return max(2, min(_MOST_UNITS, round(0.75 * math.sqrt(concepts))))


def propose(prompter: Prompter, description: str, target: int) -> None:
    """Fill the draft with `target` concepts, or with as many distinct ones as the model names."""
    draft, system = prompter.draft, _SYSTEM + description
    if not draft.units:
        draft.units = {unit: [] for unit in _units(prompter, system, unit_count(target))}
        prompter.checkpoint()
    # A unit that keeps yielding nothing new is closed, and the open ones take over its share.
    tries_left = dict.fromkeys(draft.units, _TRIES)
    while (missing := target - len(draft.concepts)) > 0 and any(tries_left.values()):
        sizes = {unit: len(draft.units[unit]) for unit in draft.units if tries_left[unit]}
        share = math.ceil((missing + sum(sizes.values())) / len(sizes))
        unit = next(unit for unit, size in sizes.items() if size < share)
        count = min(BATCH, missing, share - sizes[unit])
        if not _extend(prompter, system, unit, count, is_retry=tries_left[unit] < _TRIES):
            tries_left[unit] -= 1
        prompter.checkpoint()
        log.info("Concepts: %d of %d", len(draft.concepts), target)
    if len(draft.concepts) < FEWEST_CONCEPTS:
        raise ModelError(
            f"The model named only {len(draft.concepts)} distinct concept(s) in {draft.calls} "
            "calls. Try a stronger model, or a fuller description."
        )
    draft.units = {unit: concepts for unit, concepts in draft.units.items() if concepts}
    draft.has_concepts = True
    prompter.checkpoint()


def _units(prompter: Prompter, system: str, count: int) -> list[str]:
    prompt = (
        f"Divide the course into {count} units of about equal size, in teaching order. "
        'Name each in one to four words. Reply as {"units": ["...", "..."]}.'
    )
    for _ in range(_TRIES):
        items = prompter.ask(system, [prompt], "units", array_of(_STRING, count, count))
        if units := {label_key(label): label for label in map(label_of, items) if label}:
            return list(units.values())[:_MOST_UNITS]
        prompter.checkpoint()
    raise ModelError(
        f"The model gave no usable list of units in {_TRIES} tries. "
        "Try a stronger model, or raise KG_MODEL_MAX_TOKENS."
    )


def _extend(prompter: Prompter, system: str, unit: str, count: int, *, is_retry: bool) -> int:
    """Ask for more of a unit's concepts, and return how many were new."""
    draft = prompter.draft
    known = {label_key(concept): concept for concept in draft.concepts}
    prompt = (
        f"The units: {'; '.join(draft.units)}\n"
        f"Concepts already taken: {'; '.join(known.values()) or 'none'}\n\n"
        f'Name {count} new concepts of the unit "{unit}", the most basic first. '
        + ("Your last reply had none that was new: be more specific. " if is_retry else "")
        + 'Repeat none that is taken. Reply as {"concepts": ["...", "..."]}.'
    )
    added = 0
    items = prompter.ask(system, [prompt], "concepts", array_of(_STRING, count, count))
    for label in filter(None, map(label_of, items)):
        if first := known.get(label_key(label)):
            if label != first and label not in draft.repeats.get(first, []):
                draft.repeats.setdefault(first, []).append(label)
        elif added < count:
            known[label_key(label)] = label
            draft.units[unit].append(label)
            added += 1
    return added
