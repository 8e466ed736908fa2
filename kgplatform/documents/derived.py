"""Brings what is derived from a domain's text up to date. It calls no model.

The chunks and the facts on them are the truth. The entity graph, the links and the communities are
worked out from those, so an edit, a removal and an interrupted run all end in this one step.
"""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kgplatform.core.errors import DomainError
from kgplatform.core.graph import Graph
from kgplatform.core.text import CHUNKS, IMPORTED, Community
from kgplatform.documents.communities import communities_of
from kgplatform.documents.extraction import ChunkFacts
from kgplatform.documents.indexing import embedder_of, store_communities, store_profiles
from kgplatform.documents.linking import MENTIONS, links_by_name
from kgplatform.documents.resolution import resolve
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.text.corpus import Corpus
from kgplatform.store.text.writer import ChunkLink, TextWriter
from kgplatform.store.write.diff import Load

log = logging.getLogger(__name__)

NODES, SIDE = "nodes", "side"


def update_derived(writer: TextWriter, imported: Sequence[Community] = ()) -> None:
    """Rebuild the derived data if it is stale. `imported` are a new import's communities."""
    corpus, text = writer.current(), writer.record
    is_stale = not text.settled or (text.entities and not corpus.entities)
    if is_stale:
        graph = corpus.domain.graph() if text.imported else _store_entities(writer, corpus)
        corpus = writer.current()
        writer.relink(_links(corpus, graph, writer.record.settings.get("chunks", NODES)))
        store_profiles(writer, graph)
        writers = {community.written_by for community in corpus.communities.values()}
        if imported or not (text.imported and IMPORTED in writers):
            store_communities(writer, imported or _communities(graph, corpus))
        writer.update(settled=True)
    if not (corpus.documents or text.imported):
        writer.end()


def drop_companion(writer: TextWriter) -> None:
    catalog = writer.catalog
    if (companion := catalog.record(writer.name).companion) and catalog.find(companion):
        writer.graphs.drop(companion)


def _store_entities(writer: TextWriter, corpus: Corpus) -> Graph:
    """Store the entity graph. A domain with a graph of its own keeps it in a companion."""
    record, catalog = corpus.domain.record, writer.catalog
    stated = (chunk.id for chunk in corpus.chunks if chunk.id in corpus.facts)
    facts = {chunk: ChunkFacts.from_json(corpus.facts[chunk]) for chunk in stated}
    stored = corpus.entities.nodes.values() if corpus.entities else ()
    graph = resolve(facts, embedder_of(writer), {node.id: node.name for node in stored})
    home = record.name if record.is_from_text else f"{record.name}/extracted"
    if len(graph.nodes) and home not in (record.name, record.companion) and catalog.find(home):
        raise DomainError(
            f"The name {home} is needed for {record.name}'s entities. Rename that domain."
        )
    if len(graph.nodes) or writer.record.entities == home:
        writer.update(entities=home)
        result = writer.graphs.store(Load(Scope(home), graph, embedder_of(writer), replace=True))
        for warning in result.warnings:
            log.warning("%s", warning)
    if not len(graph.nodes):
        drop_companion(writer)
        writer.update(entities=None)
    return graph


def _links(corpus: Corpus, graph: Graph, placement: str) -> dict[str, list[ChunkLink]]:
    """Link each chunk to the entities extracted from it, and to other nodes by their names."""
    record, stated = corpus.domain.record, defaultdict(list)
    if corpus.entities and placement == NODES:
        for node, _, _, properties in graph.nodes:
            for source in chunks if isinstance(chunks := properties.get(CHUNKS), list) else []:
                stated[source].append(ChunkLink(corpus.entities.name, node, MENTIONS, 1.0))
    links = {}
    for chunk in corpus.chunks:
        own = stated[chunk.id]
        by_name = not record.is_from_text or (placement == NODES and not own)
        links[chunk.id] = own + (links_by_name(chunk, corpus.domain) if by_name else [])
    return links


def _communities(graph: Graph, corpus: Corpus) -> list[Community]:
    """Detect the communities. One whose facts have not changed keeps its written report."""
    return [
        replace(corpus.communities.get(each.id, each), parent=each.parent)
        for each in communities_of(graph)
    ]
