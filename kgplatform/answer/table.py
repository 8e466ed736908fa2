"""Gives an answer as columns and rows of plain values, whichever retriever found it."""

import json
from datetime import date, time
from typing import Any

from kgplatform.plan.evidence import Evidence


def table_of(evidence: Evidence) -> tuple[list[str], list[list[Any]]]:
    """The columns and the rows. Both are empty if the answer is prose or is declined."""
    is_prose = evidence.prose or (evidence.passages and not evidence.plan)
    if evidence.status != "answered" or is_prose:
        return [], []
    if evidence.columns:
        return list(evidence.columns), [list(map(plain_cell, row)) for row in evidence.rows]
    if evidence.value is not None:
        return ["value"], [[plain_cell(evidence.value)]]
    if evidence.edges and not evidence.items:
        names = evidence.names_by_id()
        rows = [[names[edge.source], edge.type, names[edge.target]] for edge in evidence.edges]
        return ["source", "type", "target"], rows
    cells = [*(node.name for node in evidence.nodes), *evidence.literals]
    return ["value" if evidence.literals else "name"], [[cell] for cell in cells]


def plain_cell(value: Any) -> Any:
    """The value as JSON has it: a date or a time is ISO text."""
    if isinstance(value, list | tuple):
        return list(map(plain_cell, value))
    return value.isoformat() if isinstance(value, date | time) else value


def csv_cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
