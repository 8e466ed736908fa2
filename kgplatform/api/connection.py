"""What every part of `KnowledgeBase` stands on: settings, the database and the model."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeAlias

from kgplatform.config import DEFAULT_EMBEDDER, Address, Settings
from kgplatform.errors import DomainError, UsageError
from kgplatform.models.model import Budget, Model, no_model
from kgplatform.models.session import Session
from kgplatform.server.managed import ManagedServer, running_address
from kgplatform.store.catalog import Catalog
from kgplatform.store.database import Database
from kgplatform.store.writer import Embeds

PathLike: TypeAlias = str | Path


class Connection:
    def __init__(
        self,
        home: PathLike | None = None,
        *,
        uri: str | None = None,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
        model: str | None = None,
        max_cost: float | None = None,
    ) -> None:
        settings = Settings.from_environment()
        if home is not None:
            settings = replace(settings, home=Path(home).expanduser().resolve(), own_server=None)
        login: dict[str, Any] = {"username": username, "password": password, "database": database}
        login = {name: value for name, value in login.items() if value is not None}
        # The environment's password is for the environment's server, and goes to no other.
        if own := (Address(uri, "neo4j", None) if uri else settings.own_server):
            settings = replace(settings, own_server=replace(own, **login))
        elif login:
            raise UsageError(f"{', '.join(login)} needs a server of your own: give uri too.")
        if model is not None:
            settings = replace(settings, model=replace(settings.model, name=model))
        self._unchecked_model = cache(self._new_model)
        self._budget = Budget(max_cost)
        self.server = server = ManagedServer(settings)
        self._settings = settings
        self._runs = settings.home / "runs"
        self._database = Database(
            lambda: settings.own_server or running_address(server),
            settings.query_seconds,
            server.abandon,
        )
        self._catalog = Catalog(self._database)

    def close(self) -> None:
        """Close the connection. The managed server keeps running."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _chosen(self, domain: str | None) -> str:
        if domain is not None:
            return domain
        names = [record.name for record in self._catalog.records()]
        if not names:
            raise DomainError("No domain is loaded. Try `kg load-domain PATH`, or `kg demo`.")
        if len(names) > 1:
            raise UsageError(f"Several domains are loaded. Choose one with -d: {', '.join(names)}.")
        return names[0]

    def _embedder(self, domain: str, requested: str | None) -> Embeds:
        """The one asked for, or else the one that the domain already has."""
        from kgplatform.models.embedder import embedder_named

        record = self._catalog.find(domain)
        current = record.embedding_model if record else None
        return embedder_named(requested or self._settings.embedder or current or DEFAULT_EMBEDDER)

    def _model(self, what: str, alternative: str = "") -> Session:
        """The model that is set, for `what`. `alternative` is a command that needs none."""
        if self._settings.model.name is None:
            raise no_model(what, alternative)
        return Session(self._model_named(self._settings.model.name), self._budget)

    def _model_named(self, name: str) -> Model:
        return self._unchecked_model(name).checked()

    def _new_model(self, name: str) -> Model:
        model = Model(name, self._settings.model, self._settings.home / "replies")
        if self._budget.limit is not None:
            model.require_price()
        return model


def several(value: object) -> list[Any]:
    """One value or many, as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
