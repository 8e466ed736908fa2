"""Makes one graph of the facts of many chunks, in which each real thing is one entity."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from kgplatform.core.graph import Graph, Value, is_reserved_label
from kgplatform.core.text import CHUNKS, EXTRACTED, UNTYPED, content_id
from kgplatform.documents.extraction import SCHEMA_FREE, Entity, Facts
from kgplatform.documents.normalization import (
    Likeness,
    clustered_predicates,
    clustered_types,
    words_of,
)
from kgplatform.language.linking.mentions import Key, name_key
from kgplatform.store.write.diff import Embeds

_LEGAL_FORMS = {"co", "corp", "corporation", "gmbh", "inc", "limited", "llc", "ltd", "plc"}
# How alike two types must be for namesakes to be one thing: Company and Organization are, and
# Planet and Metal are not. Person and Scientist are, if the name has several words.
_ALIKE_TYPES, _RELATED_TYPES = 0.55, 0.4
_MOST_DESCRIPTIONS = 5


@dataclass
class _Thing:
    id: str
    mentions: list[tuple[str, Entity]] = field(default_factory=list)

    @property
    def label(self) -> str:
        types = [entity.type for _, entity in self.mentions if entity.type != UNTYPED]
        return _commonest(types) if types else UNTYPED


def resolve(facts: Mapping[str, Facts], embedder: Embeds | None) -> Graph:
    """`facts` are by chunk. Every node and edge lists the chunks that state it."""
    facts = _in_one_vocabulary(facts, embedder)
    things = _things(facts, embedder)
    graph = Graph()
    ids: dict[tuple[str, Key], str] = {}
    for thing in things:
        _add_node(graph, thing)
        for chunk, entity in thing.mentions:
            ids.setdefault((chunk, _key(entity.name)), thing.id)
    edges: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for chunk, stated in facts.items():
        for each in stated.relations:
            source, target = ids[chunk, _key(each.source)], ids[chunk, _key(each.target)]
            if source != target:
                edges[source, each.type, target].append(chunk)
    for edge, chunks in edges.items():
        graph.edges.append(*edge, _provenance(chunks) | {"weight": float(len(set(chunks)))})
    return graph


def _in_one_vocabulary(facts: Mapping[str, Facts], embedder: Embeds | None) -> dict[str, Facts]:
    """What is bound to an ontology keeps that ontology's spelling."""
    free = [each for each in facts.values() if each.ontology == SCHEMA_FREE]
    types = Counter(e.type for each in free for e in each.entities if words_of(e.type))
    predicates = Counter(r.type for each in free for r in each.relations)
    likeness = Likeness(embedder, [*types, *predicates])
    labels, edge_types = (
        clustered_types(types, likeness),
        clustered_predicates(predicates, likeness),
    )

    def respelt(each: Facts) -> Facts:
        if each.ontology != SCHEMA_FREE:
            return each
        return Facts(
            tuple(replace(e, type=labels.get(e.type, UNTYPED)) for e in each.entities),
            tuple(replace(r, type=edge_types[r.type]) for r in each.relations),
        )

    return {chunk: respelt(each) for chunk, each in facts.items()}


def _things(facts: Mapping[str, Facts], embedder: Embeds | None) -> list[_Thing]:
    namesakes: dict[Key, list[tuple[str, Entity]]] = defaultdict(list)
    for chunk, stated in facts.items():
        listed = {_key(entity.name) for entity in stated.entities}
        ends = (end for each in stated.relations for end in (each.source, each.target))
        unlisted = [Entity(end, UNTYPED) for end in ends if _key(end) not in listed]
        for entity in (*stated.entities, *unlisted):
            is_label = entity.type not in ("", "Entity") and not is_reserved_label(entity.type)
            typed = entity if is_label else replace(entity, type=UNTYPED)
            namesakes[_key(entity.name)].append((chunk, typed))
    likeness = Likeness(embedder, (e.type for group in namesakes.values() for _, e in group))
    return [thing for key, group in namesakes.items() for thing in _apart(key, group, likeness)]


def _apart(key: Key, namesakes: list[tuple[str, Entity]], likeness: Likeness) -> list[_Thing]:
    least = _RELATED_TYPES if len(key) > 1 else _ALIKE_TYPES
    things: dict[str, _Thing] = {}
    for chunk, entity in sorted(namesakes, key=lambda mention: mention[1].type == UNTYPED):
        kind = entity.type
        kind = next((t for t in things if kind == UNTYPED or likeness(t, kind) >= least), kind)
        if kind not in things:
            things[kind] = _Thing(f"e{content_id(key, kind if things else '')[:10]}")
        things[kind].mentions.append((chunk, entity))
    return list(things.values())


def _key(name: str) -> Key:
    """
    >>> _key("The Acme Co.") == _key("ACME Ltd"), _key("-5") == _key("5")
    (True, False)
    """
    if not any(map(str.isalpha, name)):
        return (name,)
    words = list(name_key(name))
    if len(words) > 1 and words[0] == name_key("the")[0]:
        del words[0]
    while len(words) > 1 and words[-1] in _LEGAL_FORMS:
        del words[-1]
    return tuple(words)


def _add_node(graph: Graph, thing: _Thing) -> None:
    entities = [entity for _, entity in thing.mentions]
    name = _commonest(entity.name for entity in entities)
    properties = _provenance(chunk for chunk, _ in thing.mentions)
    descriptions = {e.description.casefold(): e.description.rstrip(".") for e in entities}
    if described := list(filter(None, descriptions.values()))[:_MOST_DESCRIPTIONS]:
        properties["description"] = "; ".join(described)
    if aliases := sorted({entity.name for entity in entities} - {name}):
        properties["aliases"] = list(aliases)
    graph.nodes.append(thing.id, name, (thing.label,), properties)


def _provenance(chunks: Iterable[str]) -> dict[str, Value]:
    return {EXTRACTED: True, CHUNKS: list(dict.fromkeys(chunks))}


def _commonest(values: Iterable[str]) -> str:
    return Counter(values).most_common(1)[0][0]
