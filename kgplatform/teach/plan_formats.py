"""Writes a study plan's steps as text, Markdown, CSV or Mermaid, and escapes their names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from kgplatform.core.phrases import listed
from kgplatform.files.spreadsheet import csv_lines
from kgplatform.teach.study_step import StudyStep


class Outline(NamedTuple):
    """`unit` is what a stage is called."""

    goals: str
    size: str
    unit: str
    stages: list[list[StudyStep]]
    notes: Sequence[str]


def text(plan: Outline) -> Iterator[str]:
    yield f"{_one_line(plan.goals)}: {plan.size}"
    width = len(str(len(plan.stages)))
    labels = {step.id: step.label for stage in plan.stages for step in stage}
    for stage in plan.stages:
        heading = f"{plan.unit.title()} {stage[0].stage:>{width}}  "
        for step in stage:
            beside = [labels[each.id] for each in stage if each.id in step.corequisites]
            remarks = (
                ["goal"] * step.is_goal + _credits(step) + [f"with {listed(beside)}"] * bool(beside)
            )
            line = step.label + f" ({', '.join(remarks)})" * bool(remarks)
            yield heading + _one_line(line + f" [{step.reading}]" * bool(step.reading))
            heading = " " * len(heading)
    yield from plan.notes


def markdown(plan: Outline) -> Iterator[str]:
    """Write a checklist. Once ticked, it can be read back as a file of mastered concepts."""
    yield f"# Study plan: {_escape_markdown(plan.goals)}\n\n{plan.size.capitalize()}"
    for note in plan.notes:
        yield f"\n> {_escape_markdown(note)}"
    for stage in plan.stages:
        yield f"\n## {plan.unit.title()} {stage[0].stage}\n"
        for step in stage:
            said = " ".join([*(f"{each}." for each in _credits(step)), step.reason])
            line = f"- [ ] **{_escape_markdown(step.label)}**: {_escape_markdown(said)}"
            if reading := step.reading:
                line += f" Read [{_escape_markdown(str(reading))}]({quote(reading.source)})."
            yield line


def csv(plan: Outline) -> Iterator[str]:
    """Write a table. With marks under Done, it can be read back as a file of mastered concepts."""
    steps = [step for stage in plan.stages for step in stage]
    labels = {step.id: step.label for step in steps}
    columns: dict[str, Sequence[object]] = {
        "Order": range(1, len(steps) + 1),
        plan.unit.title(): [step.stage for step in steps],
        "Concept": [step.label for step in steps],
        "Category": [step.category for step in steps],
        "Needs": [" | ".join(labels[each] for each in step.needs) for step in steps],
        "Why": [step.reason for step in steps],
    }
    optional = {
        "Credits": ["" if step.credits is None else f"{step.credits:g}" for step in steps],
        "Reading": [f"{s.reading} ({s.reading.source})" if s.reading else "" for s in steps],
    }
    columns |= {name: cells for name, cells in optional.items() if any(cells)}
    columns["Done"] = [""] * len(steps)
    yield from csv_lines([columns, *zip(*columns.values(), strict=True)])


def mermaid(steps: Sequence[StudyStep], cycles: Sequence[Sequence[str]]) -> Iterator[str]:
    """Write a flowchart whose arrows run from each prerequisite to what needs it."""
    keys = {step.id: f"c{order}" for order, step in enumerate(steps, start=1)}
    yield "flowchart TD"
    for step in steps:
        yield f'    {keys[step.id]}["{_escape_mermaid(step.label)}"]' + ":::goal" * step.is_goal
    for step in steps:
        yield from (f"    {keys[needed]} --> {keys[step.id]}" for needed in step.needs)
        yield from (f"    {keys[other]} -. with .-> {keys[step.id]}" for other in step.corequisites)
    for number, cycle in enumerate(cycles, start=1):
        yield f'    subgraph cycle{number} ["A cycle: study these together"]'
        yield from (f"        {keys[concept]}" for concept in cycle)
        yield "    end"
    yield "    classDef goal stroke-width:4px"


def _credits(step: StudyStep) -> list[str]:
    return [] if step.credits is None else [f"{step.credits:g} credit{'s' * (step.credits != 1)}"]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _escape_markdown(text: str) -> str:
    r"""
    >>> print(_escape_markdown("A* <b>_x_"))
    A\* \<b\>\_x\_
    """
    return re.sub(r"[\\`*_\[\]<>&#|~$]", r"\\\g<0>", _one_line(text))


def _escape_mermaid(text: str) -> str:
    """
    >>> _escape_mermaid('Say "hi"')
    'Say #34;hi#34;'
    """
    return re.sub(r"[^\w ,.'/()+-]|_", lambda match: f"#{ord(match[0])};", _one_line(text))
