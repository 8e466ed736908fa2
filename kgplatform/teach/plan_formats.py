"""A study plan as text, Markdown, CSV or Mermaid. A concept's name is never read as markup."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from kgplatform.core.errors import UsageError
from kgplatform.files import saving
from kgplatform.files.spreadsheet import csv_lines
from kgplatform.teach.naming import counted, listed

if TYPE_CHECKING:
    from kgplatform.teach.study_plan import StudyPlan

_BY_SUFFIX = {".md": "markdown", ".csv": "csv", ".mmd": "mermaid", ".mermaid": "mermaid"}


def rendered(plan: "StudyPlan", format_name: str) -> str:
    if format_name not in _FORMATS:
        raise UsageError(f"There is no format '{format_name}'. Choose from {', '.join(_FORMATS)}.")
    return "\n".join(_FORMATS[format_name](plan)) + "\n"


def save(plan: "StudyPlan", path: Path, format_name: str | None, *, overwrite: bool) -> None:
    format_name = format_name or _BY_SUFFIX.get(path.suffix.lower(), "text")
    # The byte order mark is what makes Excel read UTF-8.
    data = rendered(plan, format_name).encode("utf-8-sig" if format_name == "csv" else "utf-8")
    saving.save({path: data}, overwrite=overwrite)


def _text(plan: "StudyPlan") -> Iterator[str]:
    yield f"{_goals(plan)}: {_size(plan)}"
    width = len(str(len(plan.stages)))
    for stage in plan.stages:
        heading = f"Stage {stage[0].stage:>{width}}  "
        for step in stage:
            yield heading + _one_line(step.label) + " (goal)" * step.is_goal
            heading = " " * len(heading)
    yield from plan.notes


def _markdown(plan: "StudyPlan") -> Iterator[str]:
    """A checklist. Ticked, it serves as a file of mastered concepts."""
    yield f"# Study plan: {_in_markdown(_goals(plan))}\n\n{_size(plan).capitalize()}"
    for note in plan.notes:
        yield f"\n> {_in_markdown(note)}"
    for stage in plan.stages:
        yield f"\n## Stage {stage[0].stage}\n"
        for step in stage:
            yield f"- [ ] **{_in_markdown(step.label)}**: {_in_markdown(step.reason)}"


def _csv(plan: "StudyPlan") -> Iterator[str]:
    """With marks under Done, it serves as a file of mastered concepts."""
    labels = {step.id: step.label for step in plan.steps}
    header = ["Order", "Stage", "Concept", "Category", "Needs", "Why", "Done"]
    rows = (
        [order, s.stage, s.label, s.category, " | ".join(labels[n] for n in s.needs), s.reason, ""]
        for order, s in enumerate(plan.steps, start=1)
    )
    yield from csv_lines([header, *rows])


def _mermaid(plan: "StudyPlan") -> Iterator[str]:
    """Arrows run in the order of study, from a prerequisite to what needs it."""
    keys = {step.id: f"c{order}" for order, step in enumerate(plan.steps, start=1)}
    yield "flowchart TD"
    for step in plan.steps:
        yield f'    {keys[step.id]}["{_in_mermaid(step.label)}"]' + ":::goal" * step.is_goal
    for step in plan.steps:
        yield from (f"    {keys[needed]} --> {keys[step.id]}" for needed in step.needs)
    for number, cycle in enumerate(plan.cycles, start=1):
        yield f'    subgraph cycle{number} ["A cycle: study these together"]'
        yield from (f"        {keys[concept]}" for concept in cycle)
        yield "    end"
    yield "    classDef goal stroke-width:4px"


def _goals(plan: "StudyPlan") -> str:
    return _one_line(listed([goal.name for goal in plan.goals]))


def _size(plan: "StudyPlan") -> str:
    if not plan.steps:
        return "nothing is left to learn."
    size = (
        f"{counted(len(plan.steps), 'concept')} to learn, in {counted(len(plan.stages), 'stage')}"
    )
    return size + (f"; {len(plan.mastered):,} already mastered." if plan.mastered else ".")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _in_markdown(text: str) -> str:
    r"""
    >>> print(_in_markdown("A* <b>_x_"))
    A\* \<b\>\_x\_
    """
    return re.sub(r"[\\`*_\[\]<>&#|~$]", r"\\\g<0>", _one_line(text))


def _in_mermaid(text: str) -> str:
    """
    >>> _in_mermaid('Say "hi"')
    'Say #34;hi#34;'
    """
    return re.sub(r"[^\w ,.'/()+-]|_", lambda match: f"#{ord(match[0])};", _one_line(text))


_FORMATS = {"text": _text, "markdown": _markdown, "csv": _csv, "mermaid": _mermaid}
