"""Reads the GraphML that LightRAG writes, and the file of text chunks beside it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.files.json import read_json
from kgplatform.formats.builder import GraphBuilder, ParsedGraph
from kgplatform.formats.extracted import ExtractedGraph
from kgplatform.formats.graphml_document import Element

GRAPH_FILE = "graph_chunk_entity_relation.graphml"

_CHUNK_FILE = "kv_store_text_chunks.json"
_SEPARATOR = "<SEP>"

_Records = Iterable[tuple[Element, dict[str, Any]]]


def is_lightrag(node_keys: Iterable[str]) -> bool:
    keys = set(node_keys)
    return {"entity_type", "description"} <= keys and bool(keys & {"entity_id", "source_id"})


def read(builder: GraphBuilder, path: Path, nodes: _Records, edges: _Records) -> ParsedGraph:
    graph = ExtractedGraph(builder)
    for key, chunk in _chunks(path.with_name(_CHUNK_FILE)).items():
        source = chunk.get("file_path") or chunk.get("full_doc_id") or "text"
        graph.add_chunk(key, str(source), str(chunk.get("content", "")))
    for node, data in nodes:
        node_id = _unquoted(node.attributes.get("id", ""))
        name = _unquoted(data.pop("entity_id", node_id))
        entity_type = next(iter(_parts(data.pop("entity_type", ""))), "")
        chunks = _parts(data.pop("source_id", ""))
        graph.add_entity((path, node.line), node_id, name, entity_type, chunks, _joined(data))
        graph.ids_by_name[node_id] = node_id
    for edge, data in edges:
        ends = [_unquoted(edge.attributes.get(end, "")) for end in ("source", "target")]
        chunks = _parts(data.pop("source_id", ""))
        graph.add_relationship((path, edge.line), ends, chunks, _joined(data))
    return graph.finish(path)


def _chunks(path: Path) -> dict[str, Mapping[str, Any]]:
    chunks = read_json(path) if path.is_file() else {}
    if not isinstance(chunks, dict) or not all(isinstance(c, dict) for c in chunks.values()):
        raise InputError.at(path, None, "is not LightRAG's store of chunks. Restore or remove it.")
    return chunks


def _unquoted(value: object) -> str:
    """Removes the quotation marks that early versions of LightRAG left around a value."""
    text = str(value).strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == '"' else text


def _parts(value: object) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_unquoted, str(value).split(_SEPARATOR)))))


def _joined(data: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: (" " if key == "description" else ", ").join(_parts(value))
        if isinstance(value, str)
        else value
        for key, value in data.items()
    }
