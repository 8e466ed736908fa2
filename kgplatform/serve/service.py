"""The `KnowledgeBase` that HTTP and MCP stand on, with what only they need of it."""

from collections.abc import Mapping, Sequence
from typing import Any

from kgplatform.answer.answer import Answer, Usage
from kgplatform.answer.wording import describe
from kgplatform.api import KnowledgeBase
from kgplatform.core.errors import QueryError
from kgplatform.language.linking.linker import Linker
from kgplatform.plan.evidence import Edge, Evidence, Node
from kgplatform.retrievers.agents.tools import GraphTool
from kgplatform.retrievers.agents.workspace import Held, Workspace
from kgplatform.retrievers.context import Context, Options
from kgplatform.retrievers.prompts import schema_text
from kgplatform.store.read import confined
from kgplatform.store.read.domain import Domain
from kgplatform.view import subgraphs
from kgplatform.view.drawing import Drawing, draw_schema


class Service(KnowledgeBase):
    @property
    def model_name(self) -> str | None:
        return self._settings.model.name

    def outline(self, domain: str | None) -> dict[str, Any]:
        """Like `show` with `schema`, but as recorded, and without the paths of its sources."""

        def outlined(stored: Domain) -> dict[str, Any]:
            record = stored.record
            return record.summary() | {"categories": stored.categories, "schema": record.schema}

        return self._catalog.read(domain, outlined)

    def briefing(self, domain: str | None) -> str:
        """The schema, as our own agents are told it."""
        return self._catalog.read(domain, lambda d: schema_text(_context(d)))

    def one(self, name: str, domain: str | None) -> Node:
        return self._catalog.read(domain, lambda d: d.derived(Linker).one(name))

    def details(self, node_id: str, domain: str | None) -> subgraphs.Details:
        return self._catalog.read(domain, lambda d: subgraphs.details(d, node_id))

    def subgraph(
        self,
        domain: str | None,
        ids: Sequence[str] = (),
        around: Sequence[str] = (),
        edges: Sequence[Edge] | None = None,
        *,
        schema: bool = False,
    ) -> Drawing:
        def drawn(stored: Domain) -> Drawing:
            if schema:
                return draw_schema(stored.record.schema)
            if ids or around:
                return subgraphs.part(stored, ids, around, edges)
            return stored.derived(subgraphs.overview)

        return self._catalog.read(domain, drawn)

    def match(
        self, query: str, domain: str | None, parameters: Mapping[str, Any] | None, limit: int
    ) -> confined.Matches:
        """Run read-only Cypher on one domain, or on the whole database if none is named."""
        given = parameters or {}
        try:
            if domain is None:
                return confined.Matches(self.cypher(query, given, limit=limit))
            return self._catalog.read(domain, lambda d: confined.match(d, query, given, limit))
        except QueryError as error:
            raise QueryError(
                str(error).replace("use --write", "use `kg cypher --write`")
            ) from error
        except (OverflowError, ValueError) as error:  # Such as an integer of over 64 bits.
            raise QueryError(f"A value cannot pass between Python and Neo4j: {error}") from error

    def use_tool(
        self, tool: GraphTool, arguments: Mapping[str, Any], domain: str, handles: dict[str, Held]
    ) -> str | Answer:
        """Call an agent's tool. `handles` holds the results of earlier calls, and gets this one."""

        def used(stored: Domain) -> str | Evidence:
            space = Workspace(_context(stored))
            space.handles = handles
            return tool(space, **arguments)

        outcome = self._catalog.read(domain, used)
        if isinstance(outcome, str):
            return outcome
        return Answer(describe(outcome), outcome, "tools", Usage())


def _context(stored: Domain) -> Context:
    return Context(stored, Options(), None)
