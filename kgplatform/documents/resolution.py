"""Entity resolution: merges many chunks' facts into one graph, with one node for each entity."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from statistics import mode

from kgplatform.core.graph import Graph, Value, is_reserved_label
from kgplatform.core.text import BY_RULE, CHUNKS, EXTRACTED, SUBJECT_OF, UNTYPED, content_id
from kgplatform.documents.entity_types import are_alike, has_proper_names
from kgplatform.documents.extraction import SCHEMA_FREE, ChunkFacts, Entity
from kgplatform.documents.names import Spelling, family_of, short_forms, spelling_of
from kgplatform.documents.normalization import Phrases, clustered_predicates, clustered_types
from kgplatform.documents.wording import phrase_words, split_words
from kgplatform.language.linking.keys import Key
from kgplatform.store.write.diff import Embeds

_MOST_DESCRIPTIONS = 5
# A predicate with one of these words gives a thing's other name.
_NAMING_WORDS = {"abbreviated", "abbreviation", "alias", "called", "known", "same", "short"}

# An entity as one chunk names it, with that chunk's id.
_Mention = tuple[str, Entity]
# The other names that some relation joins to each name.
_Related = dict[str, set[str]]


@dataclass(eq=False)
class _Group:
    """The mentions of one entity."""

    spelling: Spelling
    type: str
    mentions: list[_Mention] = field(default_factory=list)

    @property
    def names(self) -> set[str]:
        return {entity.name for _, entity in self.mentions}

    @property
    def chunks(self) -> set[str]:
        return {chunk for chunk, _ in self.mentions}


def resolve(
    facts: Mapping[str, ChunkFacts],
    embedder: Embeds | None,
    stored: Mapping[str, str] | None = None,
    named: Mapping[str, ChunkFacts] | None = None,
) -> Graph:
    """Build the graph from `facts`, by chunk id. Every node and edge lists its chunks.

    `stored` has the names of the last graph's nodes by id, so that each keeps its id. `named` is
    what rules found. Their edge between two nodes gives way to any that a model found.
    """
    facts = {chunk: _completed(each) for chunk, each in _normalized(facts, embedder).items()}
    facts |= {chunk: _joined(facts.get(chunk), each) for chunk, each in (named or {}).items()}
    graph = Graph()
    ids: dict[tuple[str, str], str] = {}
    for family, groups in _families(facts, embedder):
        for node_id, group in zip(_ids(family, groups, stored or {}), groups, strict=True):
            _add_node(graph, node_id, group.mentions)
            for chunk, entity in group.mentions:
                ids.setdefault((chunk, entity.name), node_id)
    _add_edges(graph, facts, ids)
    return graph


def _add_edges(
    graph: Graph, facts: Mapping[str, ChunkFacts], ids: Mapping[tuple[str, str], str]
) -> None:
    edges: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for chunk, stated in facts.items():
        for each in stated.relations:
            ends = [ids[chunk, each.source], ids[chunk, each.target]]
            source, target = sorted(ends) if each.sentence else ends
            if source != target:
                edges[source, each.type, target].setdefault(chunk, each.sentence)
    typed = {frozenset(edge[::2]) for edge, said in edges.items() if not all(said.values())}
    for edge, said in edges.items():
        properties = _provenance(said) | {"weight": float(len(said))}
        if not all(said.values()):
            graph.edges.append(*edge, properties)
        elif frozenset(edge[::2]) not in typed:
            sentence = next(iter(said.values()))
            graph.edges.append(*edge, properties | {BY_RULE: True, "description": sentence})


def _joined(stated: ChunkFacts | None, named: ChunkFacts) -> ChunkFacts:
    """What a rule found takes the type that the model gave it in this chunk."""
    if stated is None:
        return named
    types = {spelling_of(each.name): each.type for each in stated.entities}
    typed = (replace(e, type=types.get(spelling_of(e.name), e.type)) for e in named.entities)
    return ChunkFacts((*stated.entities, *typed), stated.relations + named.relations)


def _normalized(facts: Mapping[str, ChunkFacts], embedder: Embeds | None) -> dict[str, ChunkFacts]:
    """Merge the spellings of types and predicates, except in facts bound to an ontology."""
    free = [each for each in facts.values() if each.ontology == SCHEMA_FREE]
    types = ([e.type for e in each.entities if any(map(str.isalnum, e.type))] for each in free)
    predicates = ([r.type for r in each.relations] for each in free)
    labels = clustered_types(Phrases(types, embedder))
    edge_types = clustered_predicates(Phrases(predicates, embedder))

    def respelt(each: ChunkFacts) -> ChunkFacts:
        if each.ontology != SCHEMA_FREE:
            return each
        return ChunkFacts(
            tuple(replace(e, type=labels.get(e.type, UNTYPED)) for e in each.entities),
            tuple(replace(r, type=edge_types.get(r.type, r.type)) for r in each.relations),
        )

    return {chunk: respelt(each) for chunk, each in facts.items()}


def _completed(stated: ChunkFacts) -> ChunkFacts:
    """Give every entity a usable type, and make each end of a relation a listed entity's name."""
    entities = [
        each if _is_label(each.type) else replace(each, type=UNTYPED) for each in stated.entities
    ]
    listed, relations = {each.name for each in entities}, []
    for each in stated.relations:
        ends = each.source, each.target
        source, target = (end if end in listed else _meant(end, stated.entities) for end in ends)
        if source == target:
            source, target = ends
        entities += [Entity(end, UNTYPED) for end in (source, target) if end not in listed]
        relations.append(replace(each, source=source, target=target))
    return ChunkFacts(tuple(entities), tuple(relations))


def _is_label(name: str) -> bool:
    return name not in ("", "Entity") and not is_reserved_label(name)


def _meant(end: str, entities: Iterable[Entity]) -> str:
    """The listed name that a relation spells another way, or else the relation's own spelling."""
    spelling, family = spelling_of(end), family_of(end)
    near = [each.name for each in entities if family_of(each.name) == family]
    same = [name for name in near if spelling_of(name) == spelling]
    fuller = {name for name in near if spelling in short_forms(name, may_be_plural=False)}
    return same[0] if same else fuller.pop() if len(fuller) == 1 else end


def _families(
    facts: Mapping[str, ChunkFacts], embedder: Embeds | None
) -> Iterator[tuple[Key, list[_Group]]]:
    """Yield each family of similar names, with the entities that it holds."""
    families: dict[Key, list[_Mention]] = defaultdict(list)
    related: _Related = defaultdict(set)
    for chunk, stated in facts.items():
        for entity in stated.entities:
            families[family_of(entity.name)].append((chunk, entity))
        for each in stated.relations:
            if each.source != each.target and not (each.sentence or _gives_a_name(each.type)):
                related[each.source].add(each.target)
                related[each.target].add(each.source)
    typed = ([e.type for e in each.entities if e.type != UNTYPED] for each in facts.values())
    types = Phrases(typed, embedder)
    for family, mentions in families.items():
        mentions.sort(key=lambda mention: mention[1].type == UNTYPED)
        groups = _by_spelling(mentions, types, related)
        if len(groups) > 1:
            _join_short_forms(groups, types, related)
            order = {mention: index for index, mention in enumerate(dict.fromkeys(mentions))}
            for group in groups:
                group.mentions.sort(key=order.__getitem__)
            groups.sort(key=lambda group: order[group.mentions[0]])
        yield family, groups


def _gives_a_name(predicate: str) -> bool:
    words = phrase_words(predicate)
    return words == ("is",) or not _NAMING_WORDS.isdisjoint(words)


def _by_spelling(mentions: list[_Mention], types: Phrases, related: _Related) -> list[_Group]:
    """Group the mentions with one spelling and alike types, unless the text relates them."""
    groups: list[_Group] = []
    placed: dict[tuple[str, str], _Group] = {}
    for chunk, entity in mentions:
        if (entity.name, entity.type) not in placed:
            own = _Group(spelling_of(entity.name), entity.type, [(chunk, entity)])
            same = (g for g in groups if g.spelling == own.spelling and _fits(own, g, types))
            group = next((g for g in same if not _are_set_apart(own, g, related)), None)
            if group is None:
                groups.append(group := replace(own, mentions=[]))
            placed[entity.name, entity.type] = group
        placed[entity.name, entity.type].mentions.append((chunk, entity))
    return groups


def _join_short_forms(groups: list[_Group], types: Phrases, related: _Related) -> None:
    """Let Acme join Acme Ltd, unless there is also an Acme GmbH or the text sets them apart."""
    shorter = {group: _short_forms(group, types) for group in groups}
    for short in sorted(groups, key=lambda group: -len(shorter[group])):
        fuller = [g for g in groups if short.spelling in shorter[g] and _fits(short, g, types)]
        if len(fuller) == 1 and not _are_set_apart(short, full := fuller[0], related):
            full.mentions += short.mentions
            full.type = short.type if full.type == UNTYPED else full.type
            groups.remove(short)


def _fits(group: _Group, other: _Group, types: Phrases) -> bool:
    name = group.mentions[0][1].name
    is_long_name = min(len(split_words(name)), len(family_of(name))) > 1
    return are_alike(types, group.type, other.type, is_long_name=is_long_name)


def _short_forms(group: _Group, types: Phrases) -> set[Spelling]:
    """Only an English common noun has a plural. Its type shows that it is one, or its case."""
    is_english = types.is_english(group.type)
    is_common = is_english and not has_proper_names(group.type)
    may_be_english = is_english or group.type == UNTYPED
    return {
        form
        for name in group.names
        for form in short_forms(
            name, may_be_plural=is_common or (may_be_english and name.split()[-1].islower())
        )
    }


def _are_set_apart(short: _Group, full: _Group, related: _Related) -> bool:
    """Whether the text relates the two, or one chunk has a name with its accents and without."""
    is_unaccented = short.spelling.letters.isascii() and not full.spelling.letters.isascii()
    if is_unaccented and short.chunks & full.chunks:
        return True
    return any(related[name] & full.names for name in short.names)


def _ids(family: Key, groups: list[_Group], stored: Mapping[str, str]) -> list[str]:
    """An entity keeps the id that its name has. Any other takes the plainest id that is free."""
    choices: dict[_Group, list[str]] = {}
    for group in groups:
        _, first = group.mentions[0]
        details = "", group.type, (first.type, first.name)
        choices[group] = [f"e{content_id(family, each)[:10]}" for each in details]
    ids: dict[_Group, str] = {}
    for group in groups:
        own = [each for each in choices[group] if stored.get(each) in group.names]
        if own and own[-1] not in ids.values():
            ids[group] = own[-1]
    for group in groups:
        if group not in ids:
            ids[group] = next(each for each in choices[group] if each not in ids.values())
    return [ids[group] for group in groups]


def _add_node(graph: Graph, node_id: str, mentions: list[_Mention]) -> None:
    found = [entity for _, entity in mentions]
    entities = [entity for entity in found if not entity.kind] or found
    name = mode(entity.name for entity in entities)
    labels = [entity.type for entity in entities if entity.type != UNTYPED]
    label = mode(labels or [entity.kind for entity in found if entity.kind] or [UNTYPED])
    properties = _provenance(chunk for chunk, _ in mentions)
    if entities[0].kind:
        properties[BY_RULE] = True
    if about := [chunk for chunk, entity in mentions if entity.is_subject]:
        properties[SUBJECT_OF] = list(dict.fromkeys(about))
    descriptions = {e.description.casefold(): e.description.rstrip(".") for e in entities}
    if described := list(filter(None, descriptions.values()))[:_MOST_DESCRIPTIONS]:
        properties["description"] = "; ".join(described)
    if aliases := sorted({entity.name for entity in found} - {name}):
        properties["aliases"] = list(aliases)
    graph.nodes.append(node_id, name, (label,), properties)


def _provenance(chunks: Iterable[str]) -> dict[str, Value]:
    return {EXTRACTED: True, CHUNKS: list(dict.fromkeys(chunks))}
