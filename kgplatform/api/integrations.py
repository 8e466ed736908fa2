"""Hands a domain to other tools and takes one from them; backs up, and checks the set-up."""

from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.api.connection import PathLike
from kgplatform.api.domains import Domains
from kgplatform.errors import InputError, KgError
from kgplatform.rows import Rows
from kgplatform.server.managed import running_address
from kgplatform.store import upkeep
from kgplatform.store.catalog import Catalog
from kgplatform.store.database import Database
from kgplatform.store.domain import Domain
from kgplatform.store.record import checked_name
from kgplatform.store.scope import Scope
from kgplatform.store.writer import LoadResult

if TYPE_CHECKING:
    import networkx as nx

    from kgplatform.ingest.builder import Reading


class Integrations(Domains):
    def bloom(self, domain: str, out: PathLike, *, overwrite: bool = False) -> list[Path]:
        """Write a perspective for Bloom, and a style and saved scripts for Neo4j Browser."""
        from kgplatform.integrations import kit

        files = self._catalog.read(domain, lambda stored: kit.contents(stored, Path(out)))
        return kit.write(files, overwrite=overwrite)

    def to_networkx(self, domain: str | None = None) -> "nx.MultiDiGraph[str]":
        """Nodes by id, with `name`, `_labels` and their properties; edges with `_type`."""
        from kgplatform.integrations.conversion import to_networkx

        return self._catalog.read(self._chosen(domain), lambda d: to_networkx(d.graph(), d.name))

    def load_networkx(
        self,
        graph: "nx.Graph[Any]",
        name: str,
        *,
        label: str = "",
        edge_type: str = "",
        embeddings: bool = True,
    ) -> LoadResult:
        """`label` and `edge_type` serve where a node has no `_labels`, or an edge no `_type`."""
        from kgplatform.integrations.conversion import from_networkx

        return self._load_reading(from_networkx(graph, label, edge_type), name, embeddings)

    def to_py2neo(self, domain: str | None = None) -> Any:
        """A py2neo `Subgraph` that is bound to no database."""
        from kgplatform.integrations.conversion import to_py2neo

        return to_py2neo(self._catalog.read(self._chosen(domain), Domain.graph))

    def load_py2neo(self, subgraph: Any, name: str, *, embeddings: bool = True) -> LoadResult:
        """A node's id is its property `id`, or else its identity in its database, or its name."""
        from kgplatform.integrations.conversion import from_py2neo

        return self._load_reading(from_py2neo(subgraph), name, embeddings)

    def connect_neomodel(self) -> None:
        """Have neomodel use this connection, for `kgplatform.integrations.neomodel`'s classes."""
        from kgplatform.integrations import neomodel

        neomodel.connect(self._database)

    def doctor(self) -> Rows:
        """Check the set-up. Each row's `status` is "ok", "warning" or "failed"."""
        from kgplatform.integrations.doctor import examine

        return examine(self._settings, self.server, self._catalog)

    def backup(self, file: PathLike, *, overwrite: bool = False) -> Path:
        """Write the managed server's whole database to a file. The server pauses meanwhile."""
        from kgplatform.server import backups

        self._require_managed("dump")
        self._await_loads()
        try:
            backups.back_up(self.server, Path(file), overwrite=overwrite)
        finally:
            self.close()
        return Path(file)

    def restore(self, file: PathLike) -> Rows:
        """Replace the managed server's whole database with a backup, and return its domains."""
        from kgplatform.server import backups

        self._require_managed("load")
        self._await_loads()
        try:
            backups.restore(self.server, Path(file), verify=self._read_afresh)
        finally:
            self.close()
        return self.domains()

    def _load_reading(self, reading: "Reading", name: str, embeddings: bool) -> LoadResult:
        from kgplatform.ingest.quality import load_warnings

        name = checked_name(name)
        if reading.errors:
            raise InputError(reading.errors)
        embedder = self._embedder(name, None) if embeddings else None
        result = self._store(Scope(name), reading.graph, embedder, [])
        return replace(result, warnings=load_warnings(reading) + result.warnings)

    def _require_managed(self, tool: str) -> None:
        if self._settings.own_server:
            raise KgError(
                "This is for the managed server, and NEO4J_URI names another. Use that server's "
                f"own `neo4j-admin database {tool}` or Aura's snapshots, or unset NEO4J_URI."
            )

    def _read_afresh(self) -> None:
        """Not by our own connection: another thread may hold that, waiting for the server."""
        database = Database(lambda: running_address(self.server), self._settings.query_seconds)
        with closing(database):
            Catalog(database).records()

    def _await_loads(self) -> None:
        # A database that is too broken to answer can still be replaced.
        with suppress(KgError):
            if self.server.status().running and self._catalog.records():
                with upkeep.writing(self._database):
                    pass
