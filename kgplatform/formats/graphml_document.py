"""Parses GraphML into nodes and edges with typed data, less what only says how to draw them."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.parsers import expat

from kgplatform.core.errors import InputError
from kgplatform.files.unpacking import read_bytes
from kgplatform.files.values import PARSERS, parse_as, storable
from kgplatform.formats.builder import GraphBuilder

_GEPHI_DRAWING = {
    **dict.fromkeys(["r", "g", "b"], "int"),
    **dict.fromkeys(["x", "y", "z", "size"], "float"),
}
_GEPHI_CAPTIONS = {"node": "label", "edge": "edgelabel"}
_YED_CAPTIONS = ("NodeLabel", "EdgeLabel", "AttributeLabel", "MethodLabel", "Label.Text")
_YFILES_KEY = re.compile(r"https?://www\.yworks\.com/(?!.*UserTags)")


@dataclass(slots=True)
class Element:
    """A key, node or edge.

    Attributes:
        data: The id of a key and the text of its value, for each value.
        captions: The texts that Gephi or yEd shows on it.
        group: The node in whose nested graph it is.
    """

    line: int
    attributes: dict[str, str]
    group: "Element | None" = None
    data: list[tuple[str, str]] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)


class Document:
    """A file, parsed with expat, which gives each element's line and builds no tree."""

    def __init__(self, path: Path, builder: GraphBuilder) -> None:
        self._path, self._builder = path, builder
        self._elements = _Parser(path).elements
        keys = self._elements["key"]
        self.key_ids = [key.attributes.get("id", "") for key in keys]
        self.key_names = {key.attributes.get("attr.name", "") for key in keys}
        self._is_gephi = any(
            (key.attributes.get("id"), key.attributes.get("attr.name"))
            == ("edgelabel", "Edge Label")
            for key in keys
        )
        self.is_drawing = self._is_gephi or any(_is_yed_drawing(key.attributes) for key in keys)

    def records(self, kind: str) -> Iterator[tuple[Element, dict[str, Any]]]:
        """Yields each node, or each edge, with its values."""
        every = self._elements["key"]
        own = [key for key in every if key.attributes.get("for", "all") in (kind, "all")]
        # A node's key and an edge's key may have the same id.
        keys = {key.attributes.get("id", ""): key.attributes for key in [*every, *own]}
        defaults = {key.attributes.get("id", ""): key.data[0][1] for key in own if key.data}
        drawing = {
            key.attributes["id"]
            for key in (own if self._is_gephi and kind == "node" else ())
            if _GEPHI_DRAWING.get(key.attributes.get("id", ""), "") == _type_name(key.attributes)
        }
        for element in self._elements[kind]:
            texts: dict[str, list[str]] = {}
            for key_id, text in element.data:
                texts.setdefault(key_id, []).append(text)
            for key_id in drawing & texts.keys():
                texts[key_id].pop()  # A column of the user's may have the same id, and comes first.
            for key_id in ("label", "labelE") if kind == "edge" else ():
                if texts.get(key_id) == [element.attributes.get("label")]:
                    del texts[key_id]  # APOC writes an edge's type twice, and so do we.
            if self._is_gephi:
                element.captions += filter(str.strip, texts.pop(_GEPHI_CAPTIONS[kind], []))
            texts = {key_id: [text] for key_id, text in defaults.items()} | texts
            yield element, self._values(element.line, texts, keys)

    def _values(
        self, line: int, texts: dict[str, list[str]], keys: dict[str, dict[str, str]]
    ) -> dict[str, Any]:
        values = {}
        for key_id, cells in texts.items():
            key = keys.get(key_id, {})
            name, type_name = key.get("attr.name") or key_id, _type_name(key)
            items = []
            for text in () if _is_yed_drawing(key) else filter(None, map(str.strip, cells)):
                if type_name == "boolean":
                    text = {"1": "true", "0": "false"}.get(text, text)
                try:
                    items.append(parse_as(text, type_name))
                except ValueError:
                    message = f"'{text}' is not of type {type_name}, as the key '{name}' says."
                    self._builder.error(self._path, line, f"{message} Correct one of them.")
            if items:
                values[name] = items if len(items) > 1 else items[0]
        return storable(values)


class _Parser:
    def __init__(self, path: Path) -> None:
        self.elements: dict[str, list[Element]] = {"key": [], "node": [], "edge": []}
        self._path = path
        self._open: list[Element] = []
        self._key = ""
        self._inside: list[str] = []  # The open tags from a <data> or <default> inward.
        self._texts: list[str] = []
        self._caption: list[str] = []
        self._parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler = self._start_root
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = self._refuse_entity
        try:
            parser.Parse(read_bytes(path), True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            message = f"this is not valid XML: {error}. Correct it there."
            raise InputError.at(path, parser.CurrentLineNumber, message) from error

    def _start_root(self, tag: str, attributes: dict[str, str]) -> None:
        if (name := tag.rpartition(" ")[2]) not in ("graphml", "graph"):
            message = f"is XML that starts with <{name}>. Save it as GraphML, RDF/XML or tables."
            raise InputError.at(self._path, None, message)
        self._parser.StartElementHandler = self._start
        self._open.append(Element(0, {}))
        self._start(tag, attributes)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, line = tag.rpartition(" ")[2], self._parser.CurrentLineNumber
        if self._inside:
            self._inside.append(tag)
            if tag == "Label":
                self._add_caption(attributes.get("Text", ""))
        elif tag == "hyperedge":
            raise InputError.at(self._path, line, "a hyperedge cannot be stored. Make it a node.")
        elif tag in self.elements:
            self._open.append(Element(line, attributes, self._open[-1].group))
            self.elements[tag].append(self._open[-1])
        elif tag in ("graph", "port"):  # Their data is not that of the node around them.
            self._open.append(Element(line, {}, self._open[-1] if self._open[-1].line else None))
        elif tag in ("data", "default"):
            self._key, self._inside, self._texts = attributes.get("key", ""), [tag], []

    def _end(self, tag: str) -> None:
        tag = tag.rpartition(" ")[2]
        if not self._inside:
            if tag in ("graph", "port", *self.elements):
                self._open.pop()
            return
        self._inside.pop()
        if tag in _YED_CAPTIONS:
            self._add_caption("".join(self._caption))
            self._caption = []
        if not self._inside:
            self._open[-1].data.append((self._key, "".join(self._texts)))

    def _text(self, text: str) -> None:
        if self._inside:
            self._texts.append(text)
            if self._inside[-1] in _YED_CAPTIONS:
                self._caption.append(text)

    def _add_caption(self, text: str) -> None:
        if text.lstrip().lower().startswith("<html"):
            text = html.unescape(re.sub(r"<[^<>]*>", " ", text))
        captions = self._open[-1].captions
        # A group is drawn twice, open and closed, and yEd calls the closed one "Folder 1".
        if text.strip() and not (captions and "Realizers" in self._inside):
            captions.append(" ".join(text.split()))

    def _refuse_entity(self, *_: object) -> None:
        message = "declares an XML entity, which is not allowed. Remove the DOCTYPE."
        raise InputError.at(self._path, self._parser.CurrentLineNumber, message)


def _is_yed_drawing(key: dict[str, str]) -> bool:
    """yEd marks such keys with yfiles.type, and yEd Live with y:attr.uri."""
    uris = (value for name, value in key.items() if name.endswith(" attr.uri"))
    return "yfiles.type" in key or any(map(_YFILES_KEY.match, uris))


def _type_name(key: dict[str, str]) -> str:
    # GraphML has no lists or dates: attr.list is APOC's addition, and the others are ours.
    name = key.get("attr.temporal") or key.get("attr.list") or key.get("attr.type", "string")
    name = "verbatim" if key.get("attr.quoted") == "json" else name
    return (name if name in PARSERS else "string") + ("[]" if "attr.list" in key else "")
