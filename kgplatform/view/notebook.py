"""Renders an answer as HTML for a notebook."""

from collections.abc import Sequence
from dataclasses import astuple

from kgplatform.plan.evidence import Evidence
from kgplatform.store.cypher.syntax import pasteable
from kgplatform.view.drawing import draw
from kgplatform.view.markup import render
from kgplatform.view.svg import to_svg
from kgplatform.view.ways import may_lack_ways

_MOST_DRAWN = 80
_MOST_ROWS = 25


def answer_html(
    text: str, evidence: Evidence, columns: Sequence[str] = (), rows: Sequence[Sequence[str]] = ()
) -> str:
    """Show the text, a picture if there are edges and few nodes, a table, and the Cypher.

    Without `columns`, the table is of the nodes or else of the edges.
    """
    names = evidence.names_by_id()
    if not columns and evidence.nodes:
        columns, rows = ("id", "name", "type"), [astuple(node) for node in evidence.nodes]
    elif not columns:
        columns = ("source", "type", "target")
        rows = [(names[edge.source], edge.type, names[edge.target]) for edge in evidence.edges]
    svg = ""
    if evidence.edges and len(names) <= _MOST_DRAWN:
        drawing = draw([*evidence.nodes, *evidence.supporting], evidence.edges)
        svg = to_svg(drawing, text, {node.id for node in evidence.nodes})
    return render(
        "answer.html",
        text=text,
        svg=svg,
        is_partial=bool(svg) and may_lack_ways(evidence),
        columns=columns,
        rows=rows[:_MOST_ROWS],
        more=max(0, len(rows) - _MOST_ROWS),
        passages=evidence.passages,
        cypher="\n\n".join(map(pasteable, evidence.cypher)),
    )
