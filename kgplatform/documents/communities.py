"""Finds communities of entities in levels, with Leiden, and reports on each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import networkx as nx

from kgplatform.core.graph import Graph, Value
from kgplatform.core.text import BY_RULE, Community, content_id
from kgplatform.models.session import Session

_Edge = tuple[str, str, str, dict[str, Value]]

# A larger community is split again, at the next level.
_LARGEST_UNSPLIT = 10
_SEED = 42
_REPORT_CHARACTERS = 6_000
_SUMMARY_FACTS = 8
_TITLE_NAMES = 3
_MOST_THEMES, _THEME_NAMES = 30, 8
_TASK = (
    "These facts are about one group of related things. Give the group a short title, and sum up "
    "in a few sentences what it is and what matters in it, from the facts alone."
)
_FIELDS = {"title": {"type": "string"}, "summary": {"type": "string"}}


def communities_of(graph: Graph) -> list[Community]:
    """Find the communities and list their facts. An id changes only when those facts do.

    Edges that a rule found count only where there are no others, and then give the themes.
    """
    edges = [edge for edge in graph.edges if not edge[3].get(BY_RULE)]
    return _of_facts(graph, edges) if edges else _themes(graph)


def _themes(graph: Graph) -> list[Community]:
    """The largest groups of things that are named together, each with its most linked first."""
    network: nx.Graph[str] = nx.Graph()
    network.add_edges_from((a, b, {"weight": each["weight"]}) for a, _, b, each in graph.edges)
    names = dict(zip(graph.nodes.ids, graph.nodes.names, strict=True))
    groups = [members for _, _, level, members in _clusters(network) if level == 0]
    themes = []
    for members in sorted(groups, key=lambda each: (-len(each), min(each)))[:_MOST_THEMES]:
        degrees = dict(network.subgraph(members).degree(weight="weight"))
        ranked = sorted(members, key=lambda member: (-degrees[member], member))
        listed = [names[member] for member in ranked]
        others = f", and {len(listed) - _THEME_NAMES:,} more" * (len(listed) > _THEME_NAMES)
        themes.append(
            Community(
                id=f"community-{content_id(ranked, listed)}",
                level=0,
                members=ranked,
                title=", ".join(listed[:_TITLE_NAMES]),
                summary=f"{', '.join(listed[:_THEME_NAMES])}{others}.",
                report="\n".join(_truncated(listed, 1.0)),
                written_by=BY_RULE,
            )
        )
    return themes


def _of_facts(graph: Graph, edges: Sequence[_Edge]) -> list[Community]:
    network: nx.Graph[str] = nx.Graph()
    statements: dict[str, list[tuple[str, str]]] = defaultdict(list)
    names = dict(zip(graph.nodes.ids, graph.nodes.names, strict=True))
    for source, kind, target, properties in edges:
        weight = properties.get("weight")
        earlier = network.get_edge_data(source, target, {"weight": 0.0})["weight"]
        is_weighted = isinstance(weight, float) and weight > 0
        network.add_edge(source, target, weight=earlier + (weight if is_weighted else 1.0))
        plain = f"{names[source]} {kind.lower().replace('_', ' ')} {names[target]}"
        statements[source].append((target, str(properties.get("description", plain))))
    descriptions = {
        i: f"{name}: {p['description']}" for i, name, _, p in graph.nodes if "description" in p
    }

    communities: dict[object, Community] = {}
    for cluster, parent, level, members in _clusters(network):
        degrees = Counter({member: len(network[member]) for member in sorted(members)})
        ranked = [member for member, _ in degrees.most_common()]
        relations = [text for m in ranked for target, text in statements[m] if target in members]
        described = [descriptions[member] for member in ranked if member in descriptions]
        communities[cluster] = Community(
            id=f"community-{content_id(level, sorted(members), sorted(relations + described))}",
            level=level,
            parent=communities[parent].id if parent in communities else None,
            members=ranked,
            title=", ".join(names[member] for member in ranked[:_TITLE_NAMES]),
            summary=" ".join(f"{text.rstrip('.')}." for text in relations[:_SUMMARY_FACTS]),
            report="\n".join(_truncated(described, 0.4) + _truncated(relations, 0.6)),
        )
    return list(communities.values())


def with_written_report(community: Community, model: Session) -> Community:
    reply = model.structured(_TASK, community.report, _FIELDS)
    title, summary = (" ".join(reply[key].split()) for key in _FIELDS)
    return replace(
        community,
        title=title or community.title,
        summary=summary or community.summary,
        written_by=model.model.name,
    )


def _clusters(network: "nx.Graph[str]") -> Iterator[tuple[object, object, int, set[str]]]:
    """Yield each cluster with its parent, its level and its members, parents first.

    Components are clustered apart, so that a change in one cannot disturb the others' reports.
    """
    import graspologic_native

    for index, component in enumerate(nx.connected_components(network)):
        edges = network.edges(component, data=True)
        rows = graspologic_native.hierarchical_leiden(
            sorted((min(a, b), max(a, b), data["weight"]) for a, b, data in edges),
            starting_communities=None,
            resolution=1.0,
            randomness=0.001,
            iterations=1,
            use_modularity=True,
            max_cluster_size=_LARGEST_UNSPLIT + 1,
            seed=_SEED,
        )
        members = defaultdict(set)
        for row in rows:
            members[row.level, row.cluster, row.parent_cluster].add(row.node)
        for level, cluster, parent in sorted(members, key=lambda each: each[:2]):
            yield (index, cluster), (index, parent), level, members[level, cluster, parent]


def _truncated(lines: list[str], share: float) -> list[str]:
    room, kept = int(share * _REPORT_CHARACTERS), []
    for line in lines:
        if room > 0:
            kept.append(line[:room])
            room -= len(line) + 1
    return kept
