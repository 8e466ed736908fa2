"""Brings what is derived from a domain's text up to date. It calls no model.

The chunks and the facts on them are the truth. The entity graph, the links and the communities are
worked out from those, so an edit, a removal and an interrupted run all end in this one step.
"""

import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kgplatform.core.errors import DomainError, QueryError
from kgplatform.core.graph import Graph
from kgplatform.core.progress import progress
from kgplatform.core.text import CHUNKS, IMPORTED, SUBJECT_OF, Community
from kgplatform.documents.communities import communities_of
from kgplatform.documents.extraction import ChunkFacts
from kgplatform.documents.indexing import embedder_of, store_communities, store_profiles
from kgplatform.documents.linking import IN_HEADING, MENTIONS, links_by_name
from kgplatform.documents.resolution import resolve
from kgplatform.documents.spotting.things import spot
from kgplatform.models.embedder import Vectors
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.read.domain import Domain
from kgplatform.store.record import TextRecord
from kgplatform.store.text.corpus import Corpus
from kgplatform.store.text.writer import ChunkLink, TextWriter, writing_text
from kgplatform.store.write.diff import Embeds, Load

log = logging.getLogger(__name__)

NODES, SIDE = "nodes", "side"


class _Draft(NamedTuple):
    """The entity graph of one `version` of a text, and an embedder that has its new names ready."""

    version: str
    graph: Graph
    embedder: Embeds | None


class _Ready:
    def __init__(self, embedder: Embeds, texts: Sequence[str]) -> None:
        self.name, self._embedder = embedder.name, embedder
        self._vectors = dict(zip(texts, embedder.embed(texts), strict=True)) if texts else {}

    def embed(self, texts: Sequence[str]) -> Vectors:
        if self._vectors.keys() >= set(texts):
            return np.stack([self._vectors[each] for each in texts])
        return self._embedder.embed(texts)


def derive(catalog: Catalog, name: str) -> None:
    """As `update_derived`, but the graph is worked out before the writers' lock is taken."""
    corpus, ready = Corpus(Domain(catalog.database, catalog.record(name))), None
    # If another writer gets in between, the version shows it, and the work is done again.
    with suppress(QueryError):
        record = corpus.domain.record
        if _is_stale(corpus) and not (record.is_imported or record.changing):
            ready = _drafted(corpus)
    with writing_text(catalog, name) as writer:
        update_derived(writer, draft=ready)


def update_derived(
    writer: TextWriter, imported: Sequence[Community] = (), draft: _Draft | None = None
) -> None:
    """Rebuild the derived data if it is stale. `imported` are a new import's communities."""
    corpus, text = writer.current(), writer.record
    if _is_stale(corpus):
        if text.imported:
            graph = corpus.domain.graph()
        else:
            if not (draft and draft.version == corpus.domain.record.version):
                draft = _drafted(corpus)
            _store_entities(writer, draft)
            graph = draft.graph
        corpus = writer.current()
        writer.relink(_links(corpus, graph, writer.record))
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


def _is_stale(corpus: Corpus) -> bool:
    text = corpus.domain.record.text
    return bool(text and (not text.settled or (text.entities and not corpus.entities)))


def _drafted(corpus: Corpus) -> _Draft:
    record, embedder = corpus.domain.record, embedder_of(corpus.domain.record.text)
    stated = (chunk.id for chunk in corpus.chunks if chunk.id in corpus.facts)
    facts = {chunk: ChunkFacts.from_json(corpus.facts[chunk]) for chunk in stated}
    with progress("Finding what the text names"):
        named = spot(corpus.chunks) if record.text and record.text.names_things else {}
        stored = {n.id: n.name for n in corpus.entities.nodes.values()} if corpus.entities else {}
        graph = resolve(facts, embedder, stored, named)
    new = [name for node, name, *_ in graph.nodes if stored.get(node) != name]
    return _Draft(record.version, graph, _Ready(embedder, new) if embedder else None)


def _store_entities(writer: TextWriter, draft: _Draft) -> None:
    """Store the entity graph. A domain with a graph of its own keeps it in a companion."""
    record, catalog, graph = writer.catalog.record(writer.name), writer.catalog, draft.graph
    home = record.name if record.is_from_text else f"{record.name}/extracted"
    if len(graph.nodes) and home not in (record.name, record.companion) and catalog.find(home):
        raise DomainError(
            f"The name {home} is needed for {record.name}'s entities. Rename that domain."
        )
    if len(graph.nodes) or writer.record.entities == home:
        writer.update(entities=home)
        load = Load(Scope(home), graph, draft.embedder, replace=True, is_derived=True)
        result = writer.graphs.store(load)
        for warning in result.warnings:
            log.warning("%s", warning)
    if not len(graph.nodes):
        drop_companion(writer)
        writer.update(entities=None)


def _links(corpus: Corpus, graph: Graph, text: TextRecord) -> dict[str, list[ChunkLink]]:
    """Link each chunk to the entities extracted from it, and to other nodes by their names."""
    record, stated = corpus.domain.record, defaultdict(list)
    is_linked = text.settings.get("chunks", NODES) == NODES
    if text.entities and is_linked:
        for node, _, _, properties in graph.nodes:
            about = set(_listed(properties.get(SUBJECT_OF)))
            for source in _listed(properties.get(CHUNKS)):
                weight = 1.0 + IN_HEADING * (source in about)
                stated[source].append(ChunkLink(text.entities, node, MENTIONS, weight))
    links = {}
    for chunk in corpus.chunks:
        own = stated[chunk.id]
        by_name = not record.is_from_text or (is_linked and not (own or text.names_things))
        links[chunk.id] = own + (links_by_name(chunk, corpus.domain) if by_name else [])
    return links


def _listed(value: object) -> list[str]:
    return value if isinstance(value, list) else []


def _communities(graph: Graph, corpus: Corpus) -> list[Community]:
    """Detect the communities. One whose facts have not changed keeps its written report."""
    return [
        replace(corpus.communities.get(each.id, each), parent=each.parent)
        for each in communities_of(graph)
    ]
