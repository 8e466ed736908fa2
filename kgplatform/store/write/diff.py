"""The first step of a load: works out what must change for a stored domain to match a graph."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol

from kgplatform.core.errors import DomainError
from kgplatform.core.graph import Graph
from kgplatform.core.progress import progress
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.database import Database
from kgplatform.store.read.domain import loaded_edges, stored_nodes
from kgplatform.store.record import DomainRecord
from kgplatform.store.write.edge_diff import EdgeChanges, edge_changes
from kgplatform.store.write.migration import migrate
from kgplatform.store.write.node_diff import NodeChanges, node_changes

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Embeds(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]": ...


@dataclass(frozen=True)
class Load:
    """A graph to store as a domain. For a registered scope, the graph is its side nodes.

    `replace` allows it to destroy what no file can bring back. `name_key` and `mapping` are only
    kept, in the domain's record. So is `vocabulary`, a file's text; None keeps the domain's own.
    `is_derived` says that the graph was drawn from the domain's text.
    """

    scope: Scope
    graph: Graph
    embedder: Embeds | None = None
    sources: list[str] = field(default_factory=list)
    replace: bool = False
    name_key: str | None = None
    mapping: str | None = None
    vocabulary: str | None = None
    is_derived: bool = False


@dataclass
class Diff:
    """How a load differs from the `old` domain. The step that embeds fills in the last fields.

    With `new_model`, the stored vectors are another embedder's, and none of them can be kept.
    """

    load: Load
    old: DomainRecord | None
    nodes: NodeChanges
    edges: EdgeChanges
    new_model: bool
    vector_size: int | None
    vectors: "dict[str, NDArray[np.float32]]" = field(default_factory=dict)

    @property
    def changes(self) -> int:
        """How many nodes and edges are added, altered or removed."""
        return len(self.nodes) + len(self.edges)

    @property
    def writes(self) -> int:
        """The changes, with the vectors and our own marks, which all take room in a transaction."""
        marks = (
            len(self.nodes.updated) - self.nodes.altered,
            len(self.edges.updated) - self.edges.altered,
        )
        return self.changes + len(self.vectors) + sum(max(count, 0) for count in marks)


def diff_of(
    database: Database, load: Load, old: DomainRecord | None, *, new_model: bool = False
) -> Diff:
    if old and old.scope.registered != load.scope.registered:
        kind = "registered" if old.scope.registered else "loaded"
        raise DomainError(
            f"'{old.name}' is already a {kind} domain. "
            f"Choose another name, or run `kg drop {old.name}` first."
        )
    if old:  # The name keeps the letter case that it was first given.
        load = replace(load, scope=replace(load.scope, domain=old.name))
    embedder = load.embedder
    new_model |= bool(old and embedder and old.embedding_model not in (None, embedder.name))
    name = load.scope.domain
    with progress(f"Comparing {name}"):
        if old:
            migrate(database, old, load.graph)
        stored = {row["id"]: row for row in stored_nodes(database, Scope(name))} if old else {}
        nodes = node_changes(load.graph, stored, keep_vectors=not new_model)
        groups = loaded_edges(database, name) if old else ()
        edges = edge_changes(load.graph, groups, stored, nodes.becomes)
    return Diff(load, old, nodes, edges, new_model, old.embedding_size if old else None)
