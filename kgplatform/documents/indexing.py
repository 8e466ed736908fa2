"""Indexes documents, communities and entity profiles: embeds, links and stores them."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from dataclasses import asdict
from itertools import takewhile

from kgplatform.core.errors import DomainError
from kgplatform.core.graph import Graph
from kgplatform.core.progress import progress
from kgplatform.core.text import BY_RULE, EXTRACTED, Community, Document, profile_id
from kgplatform.documents.chunking import windows_of
from kgplatform.documents.linking import links_by_name
from kgplatform.models.embedder import Embedder, embedder_named
from kgplatform.store.database import Row
from kgplatform.store.record import TextRecord
from kgplatform.store.text.corpus import COMMUNITY, PROFILE, Corpus
from kgplatform.store.text.writer import TextWriter, Window
from kgplatform.store.write.batches import batched
from kgplatform.store.write.diff import Embeds

_CHUNKS_A_BATCH = 200
_WINDOWS_AT_ONCE = 128


def embedder_of(text: TextRecord | None) -> Embedder | None:
    return embedder_named(text.embedder) if text and text.embedder else None


def begin_text(writer: TextWriter, embedder: Embeds | None) -> None:
    """Give the domain a text index. It keeps its first embedder, as two models' vectors differ."""
    writer.begin()
    if embedder and not writer.record.embedder:
        writer.index_vectors(embedder.name, embedder.embed([writer.name]).shape[1])


def store_documents(
    corpus: Corpus,
    documents: Sequence[Document],
    turn_to_write: Callable[[], AbstractContextManager[TextWriter]],
) -> int:
    """Store the documents, and return how many of their chunks had to be embedded.

    One batch is stored while the next is embedded, and other writers get their turns in between.
    """
    name, text = corpus.domain.name, corpus.domain.record.text
    embedder, batches, count = embedder_of(text), list(_batches(documents)), 0
    stop = threading.Event()

    def embed(batch: Sequence[Document]) -> list[Window]:
        chunks = [chunk for document in batch for chunk in document.chunks if embedder]
        done = corpus.embedded(chunk.id for chunk in chunks)
        parts = [(c.id, window) for c in chunks if c.id not in done for window in windows_of(c)]
        slices = takewhile(lambda _: not stop.is_set(), batched(parts, _WINDOWS_AT_ONCE))
        vectors = [v for some in slices for v in _vectors(embedder, [text for _, text in some])]
        return [(chunk, v) for (chunk, _), v in zip(parts, vectors, strict=False) if v]

    with (
        progress(f"Storing the text of {name}", len(documents)) as advance,
        ThreadPoolExecutor(1) as pool,
        ExitStack() as ending,
    ):
        ending.callback(stop.set)  # After Ctrl-C, the thread must not finish a long document first.
        ahead = [pool.submit(embed, batch) for batch in batches[:1]]
        for number, batch in enumerate(batches, start=1):
            windows = ahead.pop().result()
            ahead += [pool.submit(embed, following) for following in batches[number : number + 1]]
            with turn_to_write() as writer:
                now = writer.current().domain.record.text
                if not (text and now and now.copy == text.copy):
                    raise DomainError(f"{name} has changed meanwhile. Run the command again.")
                corpus = _put(writer, batch, windows, corpus)
            count += len(dict(windows))
            advance(len(batch))
    return count


def _batches(documents: Sequence[Document]) -> Iterator[list[Document]]:
    batch, size = list[Document](), 0
    for document in documents:
        batch.append(document)
        if (size := size + len(document.chunks)) >= _CHUNKS_A_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _put(
    writer: TextWriter, batch: Sequence[Document], windows: Sequence[Window], last: Corpus
) -> Corpus:
    """Returns `last` while the graph is the same, since its index of names is slow to build."""
    now = writer.current()
    corpus = last if last.domain.record.digest == now.domain.record.digest else now
    done = now.embedded(dict(windows))  # By another ingest of the same files.
    # Links to a graph that is drawn from the text are made with it, by `update_derived`.
    linked = () if now.domain.record.is_from_text else (c for each in batch for c in each.chunks)
    links = {chunk.id: links_by_name(chunk, corpus.domain) for chunk in linked}
    writer.put(batch, [window for window in windows if window[0] not in done], links)
    return corpus


def store_communities(writer: TextWriter, communities: Sequence[Community]) -> None:
    notes = [asdict(each) | {"name": each.title} for each in communities]
    _store_notes(writer, COMMUNITY, notes, ("title", "summary"))


def store_profiles(writer: TextWriter, graph: Graph) -> None:
    """What only a rule found gets none: its description is a sentence of a chunk."""
    profiles = [
        {"id": profile_id(node), "profile": f"{name}: {properties.get('description', labels[0])}"}
        for node, name, labels, properties in graph.nodes
        if properties.get(EXTRACTED) and not properties.get(BY_RULE)
    ]
    _store_notes(writer, PROFILE, profiles, ("profile",))


def _store_notes(writer: TextWriter, label: str, notes: Sequence[Row], keys: Sequence[str]) -> None:
    embedder = embedder_of(writer.record)
    writer.replace_notes(
        label, notes, lambda new: _vectors(embedder, [". ".join(n[k] for k in keys) for n in new])
    )


def _vectors(embedder: Embedder | None, texts: Sequence[str]) -> Sequence[list[float] | None]:
    return embedder.embed_passages(texts).tolist() if embedder and texts else [None] * len(texts)
