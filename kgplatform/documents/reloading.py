"""Keeps a domain's text in step with a graph that has just been loaded."""

from contextlib import nullcontext

from kgplatform.core.text import ImportedText
from kgplatform.documents.derived import drop_companion, update_derived
from kgplatform.documents.indexing import begin_text, store_communities, store_documents
from kgplatform.store.text.writer import TextWriter
from kgplatform.store.write.diff import Embeds


def after_load(writer: TextWriter, imported: ImportedText | None, embedder: Embeds | None) -> None:
    """Replace the text that came with the earlier graph, and keep the ingested documents."""
    if imported:
        begin_text(writer, embedder)
        drop_companion(writer)
        writer.update(settled=False, imported=True, names_things=False, entities=writer.name)
    elif writer.record.imported:
        writer.update(settled=False, imported=False, entities=None)
    text, stored = imported or ImportedText(), writer.current().documents
    for name in stored.keys() - {document.name for document in text.documents}:
        if not stored[name]["path"]:
            writer.remove(name)
    store_documents(writer.current(), text.documents, lambda: nullcontext(writer))
    if imported and not imported.communities:
        store_communities(writer, [])
    update_derived(writer, text.communities)
