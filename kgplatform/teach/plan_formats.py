"""Writes a study plan's steps as text, Markdown, CSV or Mermaid, and escapes their names."""

import re
from collections.abc import Iterator, Sequence

from kgplatform.files.spreadsheet import csv_lines
from kgplatform.teach.study_step import StudyStep


def text(
    goals: str, size: str, stages: list[list[StudyStep]], notes: Sequence[str]
) -> Iterator[str]:
    yield f"{_one_line(goals)}: {size}"
    width = len(str(len(stages)))
    for stage in stages:
        heading = f"Stage {stage[0].stage:>{width}}  "
        for step in stage:
            yield heading + _one_line(step.label) + " (goal)" * step.is_goal
            heading = " " * len(heading)
    yield from notes


def markdown(
    goals: str, size: str, stages: list[list[StudyStep]], notes: Sequence[str]
) -> Iterator[str]:
    """Write a checklist. Once ticked, it can be read back as a file of mastered concepts."""
    yield f"# Study plan: {_escape_markdown(goals)}\n\n{size.capitalize()}"
    for note in notes:
        yield f"\n> {_escape_markdown(note)}"
    for stage in stages:
        yield f"\n## Stage {stage[0].stage}\n"
        for step in stage:
            yield f"- [ ] **{_escape_markdown(step.label)}**: {_escape_markdown(step.reason)}"


def csv(steps: Sequence[StudyStep]) -> Iterator[str]:
    """Write a table. With marks under Done, it can be read back as a file of mastered concepts."""
    labels = {step.id: step.label for step in steps}
    header = ["Order", "Stage", "Concept", "Category", "Needs", "Why", "Done"]
    rows = (
        [order, s.stage, s.label, s.category, " | ".join(labels[n] for n in s.needs), s.reason, ""]
        for order, s in enumerate(steps, start=1)
    )
    yield from csv_lines([header, *rows])


def mermaid(steps: Sequence[StudyStep], cycles: Sequence[Sequence[str]]) -> Iterator[str]:
    """Write a flowchart whose arrows run from each prerequisite to what needs it."""
    keys = {step.id: f"c{order}" for order, step in enumerate(steps, start=1)}
    yield "flowchart TD"
    for step in steps:
        yield f'    {keys[step.id]}["{_escape_mermaid(step.label)}"]' + ":::goal" * step.is_goal
    for step in steps:
        yield from (f"    {keys[needed]} --> {keys[step.id]}" for needed in step.needs)
    for number, cycle in enumerate(cycles, start=1):
        yield f'    subgraph cycle{number} ["A cycle: study these together"]'
        yield from (f"        {keys[concept]}" for concept in cycle)
        yield "    end"
    yield "    classDef goal stroke-width:4px"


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
