"""Entity resolution: merges many chunks' facts into one graph, with one node for each entity."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from statistics import mode

from kgplatform.core.graph import Graph, Value, is_reserved_label
from kgplatform.core.phrases import words_of
from kgplatform.core.text import CHUNKS, EXTRACTED, UNTYPED, content_id
from kgplatform.documents.extraction import SCHEMA_FREE, ChunkFacts, Entity
from kgplatform.documents.normalization import (
    PhraseSimilarity,
    clustered_predicates,
    clustered_types,
)
from kgplatform.language.linking.keys import Key, name_key
from kgplatform.store.write.diff import Embeds

_LEGAL_FORMS = {"co", "corp", "corporation", "gmbh", "inc", "limited", "llc", "ltd", "plc"}
# How alike two types must be for namesakes to be one thing: Company and Organization are, and
# Planet and Metal are not. Person and Scientist are, if the name has several words.
_ALIKE_TYPES, _RELATED_TYPES = 0.55, 0.4
_MOST_DESCRIPTIONS = 5


# An entity as one chunk names it, with that chunk's id.
_Mention = tuple[str, Entity]


def resolve(facts: Mapping[str, ChunkFacts], embedder: Embeds | None) -> Graph:
    """Build the graph from `facts`, by chunk id. Every node and edge lists its chunks."""
    facts = _normalized(facts, embedder)
    graph = Graph()
    ids: dict[tuple[str, Key], str] = {}
    for node_id, mentions in _clusters(facts, embedder):
        _add_node(graph, node_id, mentions)
        for chunk, entity in mentions:
            ids.setdefault((chunk, _key(entity.name)), node_id)
    edges: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for chunk, stated in facts.items():
        for each in stated.relations:
            source, target = ids[chunk, _key(each.source)], ids[chunk, _key(each.target)]
            if source != target:
                edges[source, each.type, target].append(chunk)
    for edge, chunks in edges.items():
        graph.edges.append(*edge, _provenance(chunks) | {"weight": float(len(set(chunks)))})
    return graph


def _normalized(facts: Mapping[str, ChunkFacts], embedder: Embeds | None) -> dict[str, ChunkFacts]:
    """Merge the spellings of types and predicates, except in facts bound to an ontology."""
    free = [each for each in facts.values() if each.ontology == SCHEMA_FREE]
    types = Counter(e.type for each in free for e in each.entities if words_of(e.type))
    predicates = Counter(r.type for each in free for r in each.relations)
    similarity = PhraseSimilarity(embedder, [*types, *predicates])
    labels = clustered_types(types, similarity)
    edge_types = clustered_predicates(predicates, similarity)

    def respelt(each: ChunkFacts) -> ChunkFacts:
        if each.ontology != SCHEMA_FREE:
            return each
        return ChunkFacts(
            tuple(replace(e, type=labels.get(e.type, UNTYPED)) for e in each.entities),
            tuple(replace(r, type=edge_types[r.type]) for r in each.relations),
        )

    return {chunk: respelt(each) for chunk, each in facts.items()}


def _clusters(
    facts: Mapping[str, ChunkFacts], embedder: Embeds | None
) -> Iterator[tuple[str, list[_Mention]]]:
    """Group the mentions that have one name and similar types, and give each group an id."""
    namesakes: dict[Key, list[_Mention]] = defaultdict(list)
    for chunk, stated in facts.items():
        listed = {_key(entity.name) for entity in stated.entities}
        ends = (end for each in stated.relations for end in (each.source, each.target))
        unlisted = [Entity(end, UNTYPED) for end in ends if _key(end) not in listed]
        for entity in (*stated.entities, *unlisted):
            is_label = entity.type not in ("", "Entity") and not is_reserved_label(entity.type)
            typed = entity if is_label else replace(entity, type=UNTYPED)
            namesakes[_key(entity.name)].append((chunk, typed))
    similarity = PhraseSimilarity(
        embedder, (e.type for group in namesakes.values() for _, e in group)
    )
    for key, mentions in namesakes.items():
        least = _RELATED_TYPES if len(key) > 1 else _ALIKE_TYPES
        by_type: dict[str, list[_Mention]] = {}
        for chunk, entity in sorted(mentions, key=lambda mention: mention[1].type == UNTYPED):
            own = entity.type
            kind = next((t for t in by_type if own == UNTYPED or similarity(t, own) >= least), own)
            by_type.setdefault(kind, []).append((chunk, entity))
        for index, (kind, group) in enumerate(by_type.items()):
            yield f"e{content_id(key, kind if index else '')[:10]}", group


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


def _add_node(graph: Graph, node_id: str, mentions: list[_Mention]) -> None:
    entities = [entity for _, entity in mentions]
    name = mode(entity.name for entity in entities)
    label = mode([entity.type for entity in entities if entity.type != UNTYPED] or [UNTYPED])
    properties = _provenance(chunk for chunk, _ in mentions)
    descriptions = {e.description.casefold(): e.description.rstrip(".") for e in entities}
    if described := list(filter(None, descriptions.values()))[:_MOST_DESCRIPTIONS]:
        properties["description"] = "; ".join(described)
    if aliases := sorted({entity.name for entity in entities} - {name}):
        properties["aliases"] = list(aliases)
    graph.nodes.append(node_id, name, (label,), properties)


def _provenance(chunks: Iterable[str]) -> dict[str, Value]:
    return {EXTRACTED: True, CHUNKS: list(dict.fromkeys(chunks))}
