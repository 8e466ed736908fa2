"""Says what the evidence shows, in plain sentences and with no model."""

from collections.abc import Sequence
from typing import Any

from kgplatform.answer.table import table_of
from kgplatform.core.graph import CATEGORY, CATEGORY_NAME
from kgplatform.plan import Edges, Path, Relation, Table
from kgplatform.plan.evidence import Evidence, Node
from kgplatform.plan.study import Study, Taught

_MOST_LISTED = 100


def describe(evidence: Evidence) -> str:
    """The summary and, after a blank line, the first rows of a table that it does not list."""
    if not needs_a_table(evidence):
        return summarise(evidence)
    columns, rows = table_of(evidence)
    lines = [" | ".join(map(cell_text, row)) for row in [columns, *rows[:_MOST_LISTED]]]
    more = [f"And {len(rows) - _MOST_LISTED:,} more."] if len(rows) > _MOST_LISTED else []
    return "\n".join([summarise(evidence), "", *lines, *more])


def needs_a_table(evidence: Evidence) -> bool:
    """Whether the result has rows of several columns, which a sentence would not show well."""
    plan = evidence.plan
    is_table = plan is None or isinstance(plan.select, Table)
    return is_table and len(evidence.columns) > 1 and bool(table_of(evidence)[1])


def cell_text(value: Any) -> str:
    """A cell for people to read, on one line.

    >>> [cell_text(each) for each in (2328.600000000004, 0.000012345678, 1995, None, ["a", True])]
    ['2328.6', '1.23457e-05', '1995', '', 'a, true']
    """
    if isinstance(value, list):
        return ", ".join(map(cell_text, value))
    if isinstance(value, float):
        return f"{round(value, 6):.15g}" if abs(value) >= 1 else f"{value:.6g}"
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else " ".join(str(value).split())


def summarise(evidence: Evidence) -> str:
    if evidence.status != "answered":
        suggestion = f"Did you mean {_listed(evidence.candidates, 'or')}?"
        return _sentences(evidence.note, suggestion if evidence.candidates else "")
    cut = ""
    if evidence.truncated and evidence.value is None and evidence.total:
        cut = f"There are {evidence.total:,} in all; the result was cut short."
    return _sentences(evidence.correction, _result(evidence), _ties(evidence), cut, evidence.note)


def _ties(evidence: Evidence) -> str:
    table = evidence.plan.select if evidence.plan else None
    limit = table.limit if isinstance(table, Table) and table.order else None
    is_longer = limit and len(evidence.rows) > limit
    return f"There are more than {limit:,}, since some tie." if is_longer else ""


def _result(evidence: Evidence) -> str:
    plan = evidence.plan
    if plan is None and evidence.columns:
        return _table("The result", evidence)
    if plan is None:
        found = _edges(evidence) or [*_described(evidence), *evidence.literals]
        if found or evidence.value is None:
            return _all(found)
        if isinstance(evidence.value, bool):
            return "Yes." if evidence.value else "No."
        return f"{evidence.value}." if isinstance(evidence.value, str) else f"{evidence.value:,}."
    reading = str(plan)[0].upper() + str(plan)[1:]
    match plan.returns, plan.select:
        case "exists", _:
            is_shown = evidence.value and evidence.edges and not isinstance(plan.select, Study)
            proof = _all(_edges(evidence)) if is_shown else ""
            return _sentences(f"{reading}: {'yes' if evidence.value else 'no'}.", proof)
        case "count", _ if evidence.value is not None:
            return f"{reading} is {evidence.value:,}."
        case _, Taught():
            return f"{reading}: {_listed(evidence.literals)}."
        case _, Table():
            return _table(reading, evidence)
        case "values", _:
            return f"{reading}: {_values(evidence)}."
        case _, Edges():
            return f"{reading}: {_listed(_edges(evidence))}."
        case "details", _:
            return _sentences(*(_details(evidence, node) for node in evidence.nodes))
        case _, Path() if evidence.nodes:
            cost = "" if evidence.value is None else f", for a total of {cell_text(evidence.value)}"
            return f"{reading}: {' → '.join(node.name for node in evidence.nodes)}{cost}."
        case _, Path(start, goal, _):
            return f"There is no path from {start} to {goal} in that direction."
        case _, Relation() as relation:
            return _relation(evidence, relation)
    return f"{reading}: {_listed(_described(evidence))}."


def _table(reading: str, evidence: Evidence) -> str:
    rows = table_of(evidence)[1]
    if needs_a_table(evidence):
        first = "the first " * evidence.truncated
        return f"{reading}: {first}{len(rows):,} row{'s' * (len(rows) != 1)}."
    listed = _listed([cell_text(cell) or "no value" for (cell,) in rows])
    return f"{reading}: {listed.removesuffix('.')}."


def _described(evidence: Evidence) -> list[str]:
    """Names, each with any values that were fetched for it."""
    described = []
    for node in evidence.nodes:
        facts = ", ".join(f"{k}: {v}" for k, v in evidence.details.get(node.id, {}).items())
        described.append(f"{node.name} ({facts})" if facts else node.name)
    return described


def _values(evidence: Evidence) -> str:
    if len(evidence.details) <= 1:
        return _listed(evidence.literals).rstrip(".") if evidence.literals else "none is recorded"
    names = evidence.names_by_id()
    return _listed(
        [f"{v} ({names[i]})" for i, each in evidence.details.items() for v in each.values()]
    )


def _details(evidence: Evidence, node: Node) -> str:
    details = dict(evidence.details.get(node.id, {}))
    category = ""
    if CATEGORY in details:
        full_name = details.pop(CATEGORY_NAME, None)
        category = f" in category {details.pop(CATEGORY)}"
        category += f" ({full_name})" if full_name else ""
    facts = (f"{key}: {str(value).rstrip('.')}." for key, value in details.items())
    article = "an" if node.type[0].lower() in "aeiou" else "a"
    return _sentences(f"{node.name} is {article} {node.type}{category}.", *facts)


def _relation(evidence: Evidence, relation: Relation) -> str:
    pair = {relation.first.id, relation.second.id}
    direct = [
        sentence
        for edge, sentence in zip(evidence.edges, _edges(evidence), strict=True)
        if {edge.source, edge.target} == pair
    ]
    shared = [node.name for node in evidence.nodes if node.id not in pair]
    noun = f"direct {relation.step.noun or 'neighbours'}"
    return _sentences(
        _all(direct) if direct else f"No edge joins {relation.first} and {relation.second}.",
        f"Their shared {noun}: {_listed(shared)}." if shared else f"They share no {noun}.",
    )


def _edges(evidence: Evidence) -> list[str]:
    names = evidence.names_by_id()
    return [
        f"{names.get(edge.source, edge.source)} {edge.type.lower().replace('_', ' ')} "
        f"{names.get(edge.target, edge.target)}"
        for edge in evidence.edges
    ]


def _all(items: Sequence[str]) -> str:
    return f"{_listed(items)}." if items else "There are none."


def _listed(items: Sequence[str], conjunction: str = "and") -> str:
    """
    >>> _listed(["A", "B", "C"]), _listed(["A, the first", "B"]), _listed([])
    ('A, B and C', 'A, the first; B', 'none')
    """
    shown = list(items[:_MOST_LISTED])
    if len(items) > len(shown):
        shown.append(f"{len(items) - len(shown):,} more")
    if len(shown) < 2:
        return shown[0] if shown else "none"
    if any("," in item or f" {conjunction} " in item for item in items[:_MOST_LISTED]):
        return "; ".join(shown)
    return f"{', '.join(shown[:-1])} {conjunction} {shown[-1]}"


def _sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
