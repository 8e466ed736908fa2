"""Writes a structural question in English, in three styles.

Only the general words vary. A schema's own labels and types are written as they are.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from kgplatform.bench.suites.structural.spec import QuestionSpec, SchemaLink


@dataclass(frozen=True)
class _Style:
    """Each pair of clauses is for the near node as the edge's source, then as its target."""

    node: str
    nodes: str
    edges: str
    which: str
    how_many: str
    linked: tuple[str, str]
    not_linked: tuple[str, str]
    compared: tuple[str, str]
    list_edges: str
    count_edges: str
    other_than: str
    most: str
    property: str


STYLES = {
    "plain": _Style(
        node='the {label} "{name}"',
        nodes="{label} nodes",
        edges="edges",
        which="Which {nodes} {condition}?",
        how_many="How many {nodes} {condition}?",
        linked=("have an edge of type {type} from {x}", "have an edge of type {type} to {x}"),
        not_linked=("have no edge of type {type} from {x}", "have no edge of type {type} to {x}"),
        compared=("have {key} below {value}", "have {key} above {value}"),
        list_edges="Which {edges} are there {ends}?",
        count_edges="How many {edges} are there {ends}?",
        other_than="other than",
        most="Which {label} has {edges} {way} the most {nodes}?",
        property="What is the {key} of {x}?",
    ),
    "paraphrased": _Style(
        node='"{name}"',
        nodes="{label} nodes",
        edges="relationships",
        which="List the {nodes} that {condition}.",
        how_many="Count the {nodes} that {condition}.",
        linked=("are directly reached from {x} through {type}", "point to {x} through {type}"),
        not_linked=(
            "are not directly reached from {x} through {type}",
            "do not point to {x} through {type}",
        ),
        compared=("have a {key} less than {value}", "have a {key} greater than {value}"),
        list_edges="List the {edges} {ends}.",
        count_edges="Count the {edges} {ends}.",
        other_than="except",
        most="Find the {label} with {edges} {way} the largest number of {nodes}.",
        property="Tell me the {key} of {x}.",
    ),
    "synonym": _Style(
        node="{name} ({label})",
        nodes="{label} entries",
        edges="links",
        which="Name the {nodes} that {condition}.",
        how_many="What is the tally of {nodes} that {condition}?",
        linked=("receive {type} links from {x}", "send {type} links to {x}"),
        not_linked=("receive no {type} links from {x}", "send no {type} links to {x}"),
        compared=("show {key} under {value}", "show {key} over {value}"),
        list_edges="Give the {edges} running {ends}.",
        count_edges="What is the tally of {edges} running {ends}?",
        other_than="apart from",
        most="Name the {label} whose {edges} run {way} the greatest count of {nodes}.",
        property="Give the {key} recorded for {x}.",
    ),
}


def question(spec: QuestionSpec, names: Mapping[str, str], style_name: str) -> str:
    style, link = STYLES[style_name], spec.links[0]
    labels = [link.near, link.far if spec.shape == "edges_between" else spec.links[-1].near]
    spelt = [names[anchor] for anchor in spec.anchors] or [spec.word]
    first, *second = (
        style.node.format(label=label, name=name)
        for label, name in zip(labels, spelt, strict=False)
    )
    nodes = _nodes(style, spec.links[-1].far)
    edges = f"{link.type} {style.edges}" if link.type else style.edges
    match spec.shape:
        case "absent_property":
            return style.property.format(key=spec.word, x=first)
        case "edges_between":
            return style.list_edges.format(edges=edges, ends=_ends(link, first, second[0]))
        case "edges_except":
            ends = f"{_ends(link, first, nodes)}, {style.other_than} {spec.word}"
            return style.list_edges.format(edges=edges, ends=ends)
        case "count_edges":
            return style.count_edges.format(edges=edges, ends=_ends(link, first, nodes))
        case "count_all_edges":
            ends = _ends(link, _nodes(style, link.near), nodes)
            return style.count_edges.format(edges=edges, ends=ends)
        case "busiest":
            way = "to" if link.direction == "out" else "from"
            return style.most.format(label=link.near, edges=edges, way=way, nodes=nodes)
        case "count_neighbours":
            return style.how_many.format(nodes=nodes, condition=_linked(style.linked, link, first))
    if spec.shape == "hops":  # The gold leaves out the start, so the question must too.
        is_among = link.near == spec.links[-1].far
        nodes += f", {style.other_than} {first}," if is_among else ""
    return style.which.format(nodes=nodes, condition=_condition(style, spec, first, second))


def _condition(style: _Style, spec: QuestionSpec, first: str, second: list[str]) -> str:
    links = spec.links
    condition = _linked(style.linked, links[0], first)
    if spec.shape == "both":
        return f"{condition} and also {_linked(style.linked, links[1], second[0])}"
    if spec.shape == "but_not":
        return f"{condition} but {_linked(style.not_linked, links[1], second[0])}"
    if test := spec.threshold:
        compared = style.compared[test.operator == ">"].format(key=test.key, value=test.value)
        return f"{condition} and {compared}"
    for link in links[1:]:
        earlier = f"any of the {_nodes(style, link.near)} (those that {condition})"
        condition = _linked(style.linked, link, earlier)
    return condition


def _linked(clauses: tuple[str, str], link: SchemaLink, near: str) -> str:
    return clauses[link.direction == "in"].format(type=link.type or "any", x=near)


def _nodes(style: _Style, label: str | None) -> str:
    return style.nodes.format(label=label or "").strip()


def _ends(link: SchemaLink, near: str, far: str) -> str:
    far = far if link.far else f"any {far}"
    return {
        "out": f"from {near} to {far}",
        "in": f"from {far} to {near}",
        "any": f"between {near} and {far}",
    }[link.direction]
