"""Reads one version of a stored domain, and caches what it derives from that version."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar, cast

from kgplatform.core.graph import Graph, is_reserved_key
from kgplatform.core.vocabulary import Vocabulary
from kgplatform.files.vocabulary import VocabularyFile
from kgplatform.plan import Plan
from kgplatform.plan.evidence import Evidence, Node
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database, Row
from kgplatform.store.read import engine
from kgplatform.store.record import DomainRecord
from kgplatform.store.values import plain

T = TypeVar("T")

_VECTOR_CANDIDATES = 100  # Among 47,000 names, 50 find under 99% of the nearest ten.
_MOST_PASSED_OVER = 5_000
_SEARCH_WORDS = 50


class Domain:
    def __init__(self, database: Database, record: DomainRecord) -> None:
        self.database = database
        self.record = record
        self.scope = record.scope
        self.name = record.name
        self._derived: dict[object, object] = {}

    def derived(self, build: Callable[["Domain"], T]) -> T:
        """`build(self)`, computed once for this version."""
        if build not in self._derived:
            self._derived[build] = build(self)
        return cast(T, self._derived[build])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The words stored with the domain, but for any whose label, type or key has gone."""
        return VocabularyFile.stored(self.record.vocabulary).fitting(self.record.schema)

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """Every node by id, in the order of the ids."""
        slots = self.scope.every_node() | {"name": self.scope.name("n")}
        rows = unpaged(self.database.scan(statement("catalog/names", slots, domain=self.name)))
        nodes = sorted(map(self.scope.to_node, rows), key=lambda node: id_order(node.id))
        return {node.id: node for node in nodes}

    def named(self, names: Iterable[str]) -> list[Node]:
        """The nodes with these names in any letter case, without fetching the rest."""
        slots = self.scope.every_node() | {"name": self.scope.name("n")}
        lowered = sorted({name.lower() for name in names})
        rows = self.database.read(
            statement("catalog/named", slots, domain=self.name, names=lowered)
        )
        return sorted(map(self.scope.to_node, rows), key=lambda node: id_order(node.id))

    @cached_property
    def categories(self) -> list[Row]:
        query = statement("catalog/categories", self.scope.every_node(), domain=self.name)
        return self.database.scan(query)

    def run(self, plan: Plan, limit: int) -> Evidence:
        return engine.run(self.database, self.record, plan, limit)

    def nearest_by_vector(self, vector: Sequence[float], k: int) -> list[Row]:
        """Rows of an id and a score, which is (1 + cosine) / 2."""
        outdated = self._outdated
        candidates = max(2 * k, _VECTOR_CANDIDATES) + min(len(outdated), _MOST_PASSED_OVER)
        place = {"index": self.record.copy, "domain": self.name, "outdated": outdated}
        query = statement("search/vector", None, vector=vector, candidates=candidates, k=k, **place)
        rows = self.database.read(query)
        rows += [{"id": i, "score": (1 + c) / 2} for i, c in self._new_cosines(vector).items()]
        return sorted(rows, key=lambda row: -row["score"])[:k]

    def cosines(self, vector: Sequence[float], ids: Sequence[str]) -> dict[str, float]:
        """The exact cosine of a vector with the name of each of some nodes."""
        query = statement("search/similarity", domain=self.name, ids=ids, vector=vector)
        found = {row["id"]: row["cosine"] for row in self.database.read(query)}
        found |= self._new_cosines(vector)
        return {node_id: found[node_id] for node_id in ids if node_id in found}

    @cached_property
    def _outdated(self) -> list[str]:
        """The ids that our indexes have wrong: nodes added, renamed or deleted since the load."""
        if self.scope.registered:
            side = Scope(self.name)
            query = statement(
                "catalog/names", side.every_node() | {"name": side.name("n")}, domain=self.name
            )
            indexed = {(row["id"], row["name"]) for row in unpaged(self.database.scan(query))}
            live = {(node.id, node.name) for node in self.nodes.values()}
            return sorted({node_id for node_id, _ in indexed ^ live})
        if not self.record.searchable:
            return []
        rows = self.database.scan(statement("search/unembedded", domain=self.name))
        return [str(row["id"]) for row in rows]

    @cached_property
    def _new_vectors(self) -> dict[str, Any]:
        """Vectors for the names that have none in the store. They last until the next load."""
        if not (names := {i: self.nodes[i].name for i in self._outdated if i in self.nodes}):
            return {}
        from kgplatform.models.embedder import embedder_named

        vectors = embedder_named(str(self.record.embedding_model)).embed(list(names.values()))
        return dict(zip(names, vectors, strict=True))

    def _new_cosines(self, vector: Sequence[float]) -> dict[str, float]:
        return {node_id: float(new @ vector) for node_id, new in self._new_vectors.items()}

    def nearest_by_words(self, text: str, k: int) -> list[Row]:
        # Only lower-case words get through, so nothing is read as Lucene's syntax or operators.
        words = re.findall(r"[^\W_]+", text.lower())[:_SEARCH_WORDS]
        search = " ".join(f"{word}^3 {word}*" for word in words)
        outdated = self._outdated if self.scope.registered else []
        query = statement("search/words", search=search, domain=self.name, outdated=outdated, k=k)
        return self.database.read(query) if words else []

    def graph(self) -> Graph:
        """The whole domain as it is now, with what users added by hand."""
        graph = Graph()
        rows = sorted(stored_nodes(self.database, self.scope), key=lambda row: id_order(row["id"]))
        for row in rows:
            node = self.scope.to_node(row)
            labels = tuple(self.scope.own_labels(row["labels"])) or (node.type,)
            properties = plain(self.scope.own_properties(row["properties"]))
            graph.nodes.append(node.id, node.name, labels, properties)
        shared_ids = {node_id: node_id for node_id in graph.nodes.ids}
        for source, edge_type, edges in stored_edges(self.database, self.scope):
            for target, properties in edges:
                graph.edges.append(source, edge_type, shared_ids.get(target, target), properties)
        return graph


def id_order(node_id: str) -> tuple[int, str]:
    """Sorts 2 before 10."""
    return len(node_id), node_id


def unpaged(rows: Iterable[Row]) -> Iterator[Any]:
    return chain.from_iterable(row["page"] for row in rows)


def stored_nodes(database: Database, scope: Scope) -> Iterator[Row]:
    slots = scope.every_node() | {"name": scope.name("n")}
    for row in unpaged(database.stream(statement("catalog/nodes", slots, domain=scope.domain))):
        yield row | {"id": str(row["id"]), "properties": dict(row["properties"])}


def stored_edges(
    database: Database, scope: Scope
) -> Iterator[tuple[str, str, list[tuple[str, dict[str, Any]]]]]:
    """For each source and type: the targets, each with its edge's properties."""
    query = statement(
        "catalog/edges",
        scope.every_node() | {"other": scope.node("m"), "other_id": scope.id("m")},
        domain=scope.domain,
    )
    for source, edge_type, targets, stored in unpaged(database.stream(query)):
        properties = [
            {key: plain(value) for key, value in each.items() if not is_reserved_key(key)}
            for each in stored
        ]
        yield str(source), edge_type, list(zip(map(str, targets), properties, strict=True))


def loaded_edges(database: Database, domain: str) -> Iterator[Any]:
    """The items of catalog/loaded_edges."""
    return unpaged(database.stream(statement("catalog/loaded_edges", domain=domain)))
