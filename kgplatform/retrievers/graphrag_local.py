"""`graphrag-local`: the entities nearest the question, with their relations, chunks and reports.

It reads only what was drawn from text, and never an edge that someone curated.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from kgplatform.core.errors import QueryError
from kgplatform.core.text import Chunk, Community, entity_of
from kgplatform.language.english.words import stems
from kgplatform.language.linking.linker import Linker
from kgplatform.models.tokens import token_counter
from kgplatform.plan.evidence import Edge, Evidence, Passage, to_passage
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.text.passages import QuestionSearch, quotes_of
from kgplatform.store.database import Row
from kgplatform.store.read.domain import Domain
from kgplatform.store.text.corpus import PROFILE, Corpus
from kgplatform.store.text.search import Scores

T = TypeVar("T")

CONTEXT_TOKENS = 4_000

_ENTITIES = 10
_ANCHOR_CHUNKS = 3
_RELATIONS = 60
_CHUNK_CANDIDATES = 40
_DESCRIPTION_CHARACTERS = 400
# Shares of the context. Entities and relations together have what Microsoft's GraphRAG gives them.
_REPORTS, _GRAPH, _CHUNKS = 0.15, 0.35, 0.5


def entities_of(domain: Domain) -> Domain:
    if entities := domain.derived(Corpus).entities:
        return entities
    raise QueryError(
        f"{domain.name} has no extracted graph. Make one with `kg ingest PATH --extract`, "
        "or load GraphRAG's output with `kg load-domain`."
    )


def report_of(community: Community) -> Passage:
    return Passage(community.summary or community.report, f"Community report: {community.title}")


def within_budget(items: Iterable[T], text_of: Callable[[T], str], tokens: float) -> list[T]:
    """The leading items that fit in `tokens`. The first is always kept, however large it is."""
    count, kept = token_counter(), list[T]()
    for item in items:
        if (tokens := tokens - count(text_of(item))) < 0 and kept:
            break
        kept.append(item)
    return kept


def retrieve(question: str, context: Context) -> Evidence:
    graph = entities_of(context.stored)
    search = QuestionSearch(question, context.stored)
    nearest = search.nearest(_ENTITIES, PROFILE)
    anchors, closeness = _anchors(search, graph)
    named = list(graph.derived(Linker).count(question))
    ids = _seeds(named, list(map(entity_of, nearest)), anchors)[: min(_ENTITIES, context.limit)]
    entities = search.entities(graph.name, (each for each in ids if each in graph.nodes))
    details = {row["id"]: described(row) for row in entities}
    relations = within_budget(
        search.relations(graph.name, details, min(_RELATIONS, context.limit)),
        lambda row: f"{graph.nodes[row['source']].name} {row['type']} {described(row)}",
        _GRAPH * CONTEXT_TOKENS - token_counter()(str(list(details.values()))),
    )
    chunks = _chunks(search, [*entities, *relations], anchors)
    texts = [f"{graph.nodes[i].name} {each}" for i, each in details.items()]
    texts += [chunk.text for chunk in chunks]
    if not search.is_met_by(texts, nearest | closeness, is_named=bool(named)):
        return search.nothing(chunks)
    edges = {Edge(row["source"], row["type"], row["target"]): described(row) for row in relations}
    ends = dict.fromkeys(end for edge in edges for end in (edge.source, edge.target))
    replies = search.replies(chunks) if context.picks_sentences else []
    return Evidence(
        quotes=quotes_of(replies),
        nodes=tuple(graph.nodes[each] for each in details),
        supporting=tuple(graph.nodes[each] for each in ends if each not in details),
        edges=tuple(edges),
        details=details,
        edge_details=edges,
        passages=(*map(to_passage, chunks), *_reports(context.stored, list(details))),
        cypher=tuple(search.ran),
    )


def _anchors(search: QuestionSearch, graph: Domain) -> tuple[list[Chunk], Scores]:
    """The chunks nearest the question that mention an entity, with the scores of the search."""
    nearest = search.nearest(_ANCHOR_CHUNKS)
    linked = [chunk for chunk in search.chunks(nearest, graph.name) if chunk.mentions]
    return linked, nearest if linked else {}


def _seeds(named: list[str], nearest: list[str], anchors: Sequence[Chunk]) -> list[str]:
    """Order the entities: those named in the question, then those near it and in its chunks."""
    votes = Counter(node for chunk in anchors for node in chunk.mentions)
    agreed, half = [node for node in nearest if node in votes], nearest[: _ENTITIES // 2]
    anchored = [node for node, _ in votes.most_common(_ANCHOR_CHUNKS)]
    return list(dict.fromkeys([*named, *half[:1], *agreed, *half, *anchored, *nearest]))


def described(row: Row) -> dict[str, str]:
    text = str(row["description"] or "")
    if len(text) > _DESCRIPTION_CHARACTERS:
        text = text[:_DESCRIPTION_CHARACTERS].rpartition(" ")[0] + " ..."
    return {"description": text} if text else {}


def _chunks(search: QuestionSearch, facts: Sequence[Row], anchors: Sequence[Chunk]) -> list[Chunk]:
    """The chunks that state the facts, those most like the question first."""
    sources = Counter(chunk for row in facts for chunk in row["chunks"])
    commonest = {chunk for chunk, _ in sources.most_common(_CHUNK_CANDIDATES)}
    ids = sorted(commonest | {chunk.id for chunk in anchors})
    scores = search.similarity(search.vector, ids) if search.vector else {}
    asked = stems(search.question)
    chunks = sorted(
        search.chunks(ids),
        key=lambda chunk: -(scores.get(chunk.id) or len(asked & stems(chunk.text))),
    )
    return within_budget(chunks, lambda chunk: chunk.text, _CHUNKS * CONTEXT_TOKENS)


def _reports(domain: Domain, entities: Sequence[str]) -> list[Passage]:
    def weight(community: Community) -> float:
        members = set(community.members)
        return sum(1 / rank for rank, each in enumerate(entities, start=1) if each in members)

    communities = filter(weight, domain.derived(Corpus).communities.values())
    reports = map(report_of, sorted(communities, key=lambda each: (-weight(each), -each.level)))
    return within_budget(reports, lambda report: report.text, _REPORTS * CONTEXT_TOKENS)
