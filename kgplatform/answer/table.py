"""Gives an answer as columns and rows, whichever retriever found it."""

import json
from typing import Any

from kgplatform.plan.evidence import Evidence


def table_of(evidence: Evidence) -> tuple[list[str], list[list[Any]]]:
    """The columns and the rows. Both are empty if the answer is prose or is declined."""
    is_prose = evidence.prose or (evidence.passages and not (evidence.plan or evidence.columns))
    if evidence.status != "answered" or is_prose:
        return [], []
    if evidence.columns and not evidence.correction:  # A correction's answer is its value, no.
        return list(evidence.columns), [list(row) for row in evidence.rows]
    if evidence.value is not None:
        return ["value"], [[evidence.value]]
    if evidence.edges and not evidence.items:
        names = evidence.names_by_id()
        rows = [[names[edge.source], edge.type, names[edge.target]] for edge in evidence.edges]
        return ["source", "type", "target"], rows
    cells = [*(node.name for node in evidence.nodes), *evidence.literals]
    return ["value" if evidence.literals else "name"], [[cell] for cell in cells]


def csv_cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
