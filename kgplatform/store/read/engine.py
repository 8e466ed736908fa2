"""Runs a plan, and gathers the rows into evidence."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from kgplatform.core.errors import UsageError
from kgplatform.core.graph import is_reserved_key
from kgplatform.core.schema import Schema
from kgplatform.plan import All, Compare, Edges, Path, Plan, Relation, Step, Table, Top
from kgplatform.plan.checks import check_cost, check_table
from kgplatform.plan.evidence import Cypher, Edge, Evidence, Node
from kgplatform.plan.study import Study
from kgplatform.plan.tree import Selection
from kgplatform.store.cypher.compiler import CompiledSelection
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.cypher.table_compiler import CompiledTable
from kgplatform.store.database import Database, Row
from kgplatform.store.read import tabulation
from kgplatform.store.record import DomainRecord
from kgplatform.store.values import plain


def run(database: Database, record: DomainRecord, plan: Plan, limit: int) -> Evidence:
    if isinstance(plan.select, Study):
        raise UsageError("No one query answers a plan about a student or a book.")
    if isinstance(plan.select, Table):
        check_table(plan.select, _with_identity(record))
        compiled = CompiledTable(plan.select, record.scope, record.schema)
        listing = compiled.rows(limit)
        found = tabulation.of_table(plan.select, record.scope, database.read(listing))
        evidence = _counted(database, plan, found, listing, compiled, len(found.rows), limit)
    else:
        if isinstance(plan.select, Path) and plan.select.cost:
            _require_costs(database, record, plan.select.step, plan.select.cost)
        evidence = _run_selection(database, record.scope, plan, plan.select, limit)
    if plan.returns in ("count", "exists"):
        rows = () if evidence.value is None else ((evidence.value,),)
        heading = "count" if plan.returns == "count" else "answer"
        return replace(evidence, columns=(heading,), rows=rows)
    return evidence


def _run_selection(
    database: Database, scope: Scope, plan: Plan, selection: Selection, limit: int
) -> Evidence:
    compiled = CompiledSelection(selection, scope)
    if isinstance(selection, Edges):
        listing = compiled.edges(limit, with_details=plan.returns == "details")
        rows = database.read(listing)
        evidence = _gather(scope, [], rows)
    else:
        listing = compiled.nodes(limit, with_details=plan.returns in ("details", "values"))
        rows = database.read(listing)
        nodes = [scope.to_node(row["node"]) for row in rows]
        evidence = _gather(scope, nodes, (edge for row in rows for edge in row["edges"]))
        details = {n.id: _details(scope, plan, row) for n, row in zip(nodes, rows, strict=True)}
        evidence = replace(evidence, details={i: found for i, found in details.items() if found})

    evidence = _counted(database, plan, evidence, listing, compiled, len(rows), limit)
    if plan.key:
        return _with_values(evidence, plan.key)
    if isinstance(selection, Relation):
        between = Edges(selection.first, Step(direction="any"), selection.second)
        direct = _run_selection(database, scope, Plan(between), between, limit)
        evidence = _with_direct_edges(evidence, selection, direct)
    if isinstance(selection, Path) and selection.cost and rows and plan.returns == "elements":
        evidence = replace(evidence, value=rows[-1]["score"])
    if isinstance(selection, Edges):
        return tabulation.with_edge_rows(evidence, scope, rows)
    return tabulation.with_node_rows(evidence)


def _counted(
    database: Database,
    plan: Plan,
    evidence: Evidence,
    listing: Cypher,
    compiled: CompiledSelection | CompiledTable,
    listed: int,
    limit: int,
) -> Evidence:
    """Adds the size of the whole result, which takes a second query if the listing may be cut."""
    cypher, total = [listing], listed
    if not isinstance(plan.select, Path) and (plan.returns == "count" or total == limit):
        cypher.append(compiled.count())
        total = database.read(cypher[-1])[0]["total"]
    return replace(
        evidence,
        plan=plan,
        value=_value(plan, total) if plan.returns in ("count", "exists") else evidence.value,
        cypher=tuple(cypher),
        total=total,
        truncated=total > listed,
    )


def _with_identity(record: DomainRecord) -> Schema:
    """The schema leaves out the id and the name that every loaded node has."""
    identity = {} if record.scope.registered else {"id": "STRING", "name": "STRING"}
    labels = (replace(e, properties={**identity, **e.properties}) for e in record.schema.labels)
    return replace(record.schema, labels=tuple(labels))


def _require_costs(database: Database, record: DomainRecord, step: Step, cost: str) -> None:
    check_cost(step, cost, record.schema)
    negative = Edges(All(), replace(step, where=(*step.where, Compare(cost, "<", 0))))
    if database.read(CompiledSelection(negative, record.scope).count())[0]["total"]:
        raise UsageError(f"Some edges have a negative {cost}. A path's cost must be 0 or more.")


def _gather(scope: Scope, nodes: list[Node], edge_rows: Iterable[Row]) -> Evidence:
    answering = {node.id for node in nodes}
    edges, supporting = {}, {}
    for row in edge_rows:
        source, target = ends = [scope.to_node(end) for end in row["ends"]]
        details = plain(row.get("details", {})).items()
        edges[Edge(source.id, row["type"], target.id)] = {
            k: v for k, v in details if not is_reserved_key(k)
        }
        supporting.update({end.id: end for end in ends if end.id not in answering})
    return Evidence(
        nodes=tuple(nodes),
        edges=tuple(edges),
        edge_details={edge: found for edge, found in edges.items() if found},
        supporting=tuple(supporting.values()),
    )


def _details(scope: Scope, plan: Plan, row: Row) -> dict[str, Any]:
    details = scope.own_properties(row.get("details", {}))
    if isinstance(plan.select, Top):
        details[plan.select.by if isinstance(plan.select.by, str) else "count"] = row["score"]
    if isinstance(plan.select, Path) and plan.select.cost:
        details[f"{plan.select.cost} so far"] = row["score"]
    return dict(plain(details))


def _value(plan: Plan, total: int) -> int | bool | None:
    on_path = isinstance(plan.select, Path)
    if plan.returns == "count":
        return (total - 1 if total else None) if on_path else total
    return total > 1 if on_path else total > 0  # A node alone is not a path to itself.


def _with_values(evidence: Evidence, key: str) -> Evidence:
    """The values are the answer, and the nodes that have them are its evidence."""
    values = {i: found[key] for i, found in evidence.details.items() if found.get(key) is not None}
    listed = [v for value in values.values() for v in (value if type(value) is list else [value])]
    is_number = len(listed) == 1 and isinstance(listed[0], int | float)
    names = evidence.names_by_id()
    return replace(
        evidence,
        columns=("name", key),
        rows=tuple((names[i], tabulation.cell(value)) for i, value in values.items()),
        nodes=(),
        supporting=evidence.nodes + evidence.supporting,
        details={node_id: {key: value} for node_id, value in values.items()},
        literals=tuple(map(str, listed)),
        value=listed[0] if is_number else None,
    )


def _with_direct_edges(evidence: Evidence, relation: Relation, direct: Evidence) -> Evidence:
    rank = {relation.second.id: 1, relation.first.id: 0}
    return replace(
        evidence,
        nodes=tuple(sorted(evidence.nodes, key=lambda node: rank.get(node.id, 2))),
        edges=tuple(dict.fromkeys(direct.edges + evidence.edges)),
        cypher=direct.cypher + evidence.cypher,
    )
