"""Indexes documents, communities and entity profiles: embeds, links and stores them."""

from collections.abc import Sequence
from dataclasses import asdict

from kgplatform.core.graph import Graph
from kgplatform.core.progress import progress
from kgplatform.core.text import EXTRACTED, Community, Document, profile_id
from kgplatform.documents.chunking import windows_of
from kgplatform.documents.linking import links_by_name
from kgplatform.models.embedder import embedder_named
from kgplatform.store.database import Row
from kgplatform.store.text.corpus import COMMUNITY, PROFILE
from kgplatform.store.text.writer import TextWriter
from kgplatform.store.write.diff import Embeds


def embedder_of(writer: TextWriter) -> Embeds | None:
    return embedder_named(name) if (name := writer.record.embedder) else None


def begin_text(writer: TextWriter, embedder: Embeds | None) -> None:
    """Give the domain a text index. It keeps its first embedder, as two models' vectors differ."""
    writer.begin()
    if embedder and not writer.record.embedder:
        writer.index_vectors(embedder.name, embedder.embed([writer.name]).shape[1])


def store_documents(writer: TextWriter, documents: Sequence[Document]) -> int:
    """Store the documents, and return how many of their chunks had to be embedded."""
    embedder, domain, count = embedder_of(writer), writer.current().domain, 0
    with progress(f"Storing the text of {writer.name}", len(documents)) as advance:
        for document in documents:
            done = writer.embedded_chunks(document.name)
            new = [chunk for chunk in document.chunks if embedder and chunk.id not in done]
            windows = [(chunk.id, text) for chunk in new for text in windows_of(chunk)]
            vectors = _vectors(embedder, [text for _, text in windows])
            embedded = [(chunk, v) for (chunk, _), v in zip(windows, vectors, strict=True) if v]
            # Links to an extracted graph follow its facts, and are made by `update_derived`.
            linked = () if domain.record.is_from_text else document.chunks
            writer.put(document, embedded, {c.id: links_by_name(c, domain) for c in linked})
            count += len(new)
            advance(1)
    return count


def store_communities(writer: TextWriter, communities: Sequence[Community]) -> None:
    notes = [asdict(each) | {"name": each.title} for each in communities]
    _store_notes(writer, COMMUNITY, notes, ("title", "summary"))


def store_profiles(writer: TextWriter, graph: Graph) -> None:
    profiles = [
        {"id": profile_id(node), "profile": f"{name}: {properties.get('description', labels[0])}"}
        for node, name, labels, properties in graph.nodes
        if properties.get(EXTRACTED)
    ]
    _store_notes(writer, PROFILE, profiles, ("profile",))


def _store_notes(writer: TextWriter, label: str, notes: Sequence[Row], keys: Sequence[str]) -> None:
    embedder = embedder_of(writer)
    writer.replace_notes(
        label, notes, lambda new: _vectors(embedder, [". ".join(n[k] for k in keys) for n in new])
    )


def _vectors(embedder: Embeds | None, texts: Sequence[str]) -> Sequence[list[float] | None]:
    return embedder.embed(texts).tolist() if embedder and texts else [None] * len(texts)
