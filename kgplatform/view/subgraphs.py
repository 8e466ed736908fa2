"""Chooses what to draw of a stored domain: all of it, some nodes, or what lies around them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kgplatform.core.errors import DomainError
from kgplatform.core.graph import CATEGORY
from kgplatform.course.course import course_of
from kgplatform.plan.evidence import Edge, Node
from kgplatform.store.read import elements
from kgplatform.store.read.domain import Domain
from kgplatform.view.drawing import MOST_EDGES, MOST_NODES, Drawing, draw, draw_schema

MOST_NEIGHBOURS = 60

_NO_CATEGORY = "No category"


@dataclass(frozen=True)
class Details:
    node: Node
    properties: dict[str, Any]
    relations: list[elements.Relation]


def select(
    domain: Domain,
    ids: Sequence[str] = (),
    around: Sequence[str] = (),
    edges: Sequence[Edge] | None = None,
    *,
    schema: bool = False,
) -> Drawing:
    """Draw the schema, a `part` of the domain, or all of it if no node is given."""
    if schema:
        return draw_schema(domain.record.schema)
    return part(domain, ids, around, edges) if ids or around else domain.derived(_overview)


def _overview(domain: Domain) -> Drawing:
    """Draw the whole domain, or its schema if it is too large."""
    schema = domain.record.schema
    if schema.nodes > MOST_NODES or schema.edges > MOST_EDGES:
        return draw_schema(schema)
    return replace(part(domain, list(domain.nodes)), shows="domain")


def part(
    domain: Domain,
    ids: Sequence[str] = (),
    around: Sequence[str] = (),
    edges: Sequence[Edge] | None = None,
) -> Drawing:
    """Draw the nodes `ids`, and the nodes `around` with their neighbours.

    They are joined by `edges`, or else by every edge that runs between them.
    """
    nodes = [_node(domain, node_id) for node_id in (*around, *ids)]
    is_cut = False
    for node_id in around:
        relations = elements.relations(domain, node_id, MOST_NEIGHBOURS)
        neighbours = _some_of_each(relations)
        is_cut |= len(neighbours) < sum(relation.total for relation in relations)
        nodes += neighbours
    nodes = list(dict.fromkeys(nodes))
    drawn = [node.id for node in nodes[:MOST_NODES]]
    if edges is None:
        edges = elements.edges_among(domain, drawn, MOST_EDGES + 1)
    labels = [label.name for label in domain.record.schema.labels]
    # Where there are several labels, they make a better legend than categories do.
    if len(labels) == 1 and (categories := domain.derived(elements.categories)):
        found = elements.properties(domain, drawn)
        codes = {node_id: str(found.get(node_id, {}).get(CATEGORY)) for node_id in drawn}
        groups = {node_id: categories.get(code, _NO_CATEGORY) for node_id, code in codes.items()}
        drawing = draw(nodes, edges, groups, categories.values())
    else:
        drawing = draw(nodes, edges, None, labels)
    if domain.record.is_catalogue:
        drawing = replace(
            drawing, alternatives=domain.derived(course_of).alternatives(drawing.edges)
        )
    return replace(drawing, truncated=drawing.truncated or is_cut)


def shown_properties(domain: Domain, ids: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Each node's properties and, in a catalogue, how its prerequisites combine."""
    found = elements.properties(domain, ids)
    if not domain.record.is_catalogue:
        return found
    course = domain.derived(course_of)
    said = {each: course.requirement(each) for each in found if course.named.get(each)}
    return {
        each: ({"needs": said[each]} if each in said else {}) | own for each, own in found.items()
    }


def details(domain: Domain, node_id: str) -> Details:
    return Details(
        _node(domain, node_id),
        shown_properties(domain, [node_id]).get(node_id, {}),
        elements.relations(domain, node_id, MOST_NEIGHBOURS),
    )


def property_types(domain: Domain) -> dict[str, dict[str, str]]:
    """Each label's keys and their types, with the id and name that the schema takes for granted."""
    identity = {} if domain.scope.registered else {"id": "STRING", "name": "STRING"}
    return {label.name: {**identity, **label.properties} for label in domain.record.schema.labels}


def _node(domain: Domain, node_id: str) -> Node:
    if node_id not in domain.nodes:
        raise DomainError(f"{domain.name} has no node with the id '{node_id}'.")
    return domain.nodes[node_id]


def _some_of_each(relations: Iterable[elements.Relation]) -> list[Node]:
    """Take neighbours from each relation in turn, so that the commonest crowds out no other."""
    ranked = (pair for relation in relations for pair in enumerate(relation.nodes))
    return [node for _, node in sorted(ranked, key=lambda pair: pair[0])[:MOST_NEIGHBOURS]]
