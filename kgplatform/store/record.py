"""The (:KgDomain) node that describes a stored domain."""

import hashlib
import json
import shlex
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from kgplatform.core.errors import DomainError, UsageError
from kgplatform.core.graph import (
    ALTERNATIVE,
    CONCEPT,
    COREQUISITE,
    COURSE_TYPES,
    DEPENDS_ON,
    Graph,
    fingerprint,
)
from kgplatform.core.schema import Schema
from kgplatform.store.cypher.scope import Scope

FORMAT_VERSION = 2

_LONGEST_NAME = 200


def key_of(name: str) -> str:
    return name.strip().casefold()


def checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise UsageError(
            f"{name[:50]!r} cannot name a domain. "
            f"Give one of 1 to {_LONGEST_NAME} printable characters with --name."
        )
    return name


def new_version() -> str:
    return uuid.uuid4().hex


def new_copy() -> str:
    """The label of one stored copy of a domain, and the name of its vector index."""
    return f"Kg_{uuid.uuid4().hex[:12]}"


@dataclass(frozen=True, kw_only=True)
class TextRecord:
    """A domain's text. `copy` labels its nodes and names its indexes.

    `entities` is the domain that holds the graph drawn from the text: this one, unless it has a
    graph of its own. That graph may have been `imported`. `settled` is false while the links, the
    entities and the communities may be stale. `settings` are those of the last ingest. With
    `names_things`, that graph has the things that the text names, beside what a model found.
    """

    copy: str
    embedder: str | None = None
    entities: str | None = None
    imported: bool = False
    names_things: bool = False
    settled: bool = True
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def word_index(self) -> str:
        return word_index(self.copy)


def word_index(copy: str) -> str:
    return f"{copy}_words"


@dataclass(frozen=True, kw_only=True)
class DomainRecord:
    """`changing` is set while a writer may be committing. `searchable` means fully embedded.

    `edge_counts` show cheaply whether a large domain's edges have changed. `format_1_keys` are the
    labels and keys that were loaded, in a domain that has not been reloaded since format 1.
    `name_key` and `mapping`, which is JSON, say how the source was read, and hold for a reload.
    So does `vocabulary`, the text of the user's vocabulary file.
    """

    scope: Scope
    copy: str
    version: str
    changing: bool = False
    learning_graph: bool
    schema: Schema
    sources: list[str]
    digest: str
    embedding_model: str | None
    embedding_size: int | None
    searchable: bool
    text: TextRecord | None = None
    edge_counts: list[int] = field(default_factory=list)
    format_1_keys: Mapping[str, list[str]] | None = None
    name_key: str | None = None
    mapping: str | None = None
    vocabulary: str | None = None

    @classmethod
    def of(
        cls, graph: Graph, scope: Scope, copy: str, schema: Schema, sources: list[str]
    ) -> "DomainRecord":
        """The record of a graph that is being loaded, as yet with no vectors or text."""
        return cls(
            scope=scope,
            copy=copy,
            version=new_version(),
            changing=True,
            learning_graph=graph.is_learning_graph or describes_learning_graph(schema),
            schema=schema,
            sources=sources,
            digest=digest_of(graph),
            embedding_model=None,
            embedding_size=None,
            searchable=False,
        )

    @property
    def name(self) -> str:
        return self.scope.domain

    @property
    def key(self) -> str:
        return key_of(self.name)

    @property
    def companion(self) -> str | None:
        """The domain that keeps extracted entities apart from this one's own graph."""
        return self.text.entities if self.text and self.text.entities != self.name else None

    @property
    def is_catalogue(self) -> bool:
        """Whether it is a learning graph with alternatives or co-requisites."""
        patterns = self.schema.patterns if self.learning_graph else ()
        return any(ALTERNATIVE in each.properties or each.type == COREQUISITE for each in patterns)

    @property
    def is_imported(self) -> bool:
        """Whether another tool extracted the graph from its text."""
        return bool(self.text and self.text.imported)

    @property
    def is_from_text(self) -> bool:
        """Whether its only graph is one that was extracted from text."""
        if self.text and self.text.imported:
            return True
        # A graph that came from Python has no sources either.
        is_derived = not self.schema.nodes or bool(self.text and self.text.entities == self.name)
        return is_derived and not (self.sources or self.scope.registered)

    def summary(self) -> dict[str, Any]:
        kind = "learning graph" if self.learning_graph else "property graph"
        if self.text and self.is_from_text:
            kind = "extracted graph" if self.schema.nodes else "set of documents"
        return {
            "name": self.name,
            "nodes": self.schema.nodes,
            "edges": self.schema.edges,
            "kind": f"registered {kind}" if self.scope.registered else kind,
            "embedder": self.embedding_model if self.searchable else None,
        }

    def reload_command(self) -> str:
        scope = self.scope
        if not scope.registered:
            return shlex.join(["kg", "load-domain", *self.sources, "--name", self.name])
        options = [("--label", label) for label in scope.labels]
        options += [("--id-key", scope.id_key)] if scope.id_key else []
        return shlex.join(["kg", "register", self.name, *(word for o in options for word in o)])

    def to_properties(self) -> dict[str, Any]:
        fields = asdict(self)
        nested = {part: json.dumps(fields[part]) for part in ("scope", "schema")}
        nested |= {"text": json.dumps(fields["text"])} if self.text else {}
        identity = {"name": self.name, "key": self.key, "format_version": FORMAT_VERSION}
        return fields | nested | identity

    @classmethod
    def from_properties(cls, stored: Mapping[str, Any]) -> "DomainRecord":
        if stored["format_version"] > FORMAT_VERSION:
            raise DomainError(
                f"The domain '{stored['name']}' is stored in format {stored['format_version']}, "
                f"and this kgplatform reads up to {FORMAT_VERSION}. Upgrade kgplatform."
            )
        return cls(
            scope=Scope.from_dict(json.loads(stored["scope"])),
            copy=stored["copy"],
            version=stored["version"],
            changing=stored["changing"],
            learning_graph=stored["learning_graph"],
            schema=Schema.from_dict(json.loads(stored["schema"])),
            format_1_keys=json.loads(stored.get("loaded", "null")),
            edge_counts=stored.get("edge_counts", []),
            name_key=stored.get("name_key"),
            mapping=stored.get("mapping"),
            vocabulary=stored.get("vocabulary"),
            sources=stored["sources"],
            digest=stored["digest"],
            embedding_model=stored.get("embedding_model"),
            embedding_size=stored.get("embedding_size"),
            searchable=stored["searchable"],
            text=TextRecord(**json.loads(stored["text"])) if stored.get("text") else None,
        )


def describes_learning_graph(schema: Schema) -> bool:
    labels = {label.name for label in schema.labels}
    types = {pattern.type for pattern in schema.patterns}
    return labels == {CONCEPT} and DEPENDS_ON in types and types <= COURSE_TYPES


def digest_of(graph: Graph) -> str:
    """A hash of the content, for a benchmark's manifest."""
    digest = hashlib.sha256()
    for *identity, properties in graph.nodes:
        digest.update(f"{identity}{fingerprint(properties)}".encode())
    edges = graph.edges
    for column in (edges.sources, edges.types, edges.targets):
        digest.update("\0".join(column).encode())
    digest.update(fingerprint(edges.properties.columns).encode())
    return digest.hexdigest()
