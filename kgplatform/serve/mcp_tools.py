"""The MCP tools. Their replies are compact, and have names where they can."""

import inspect
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any, TypeAlias

from pydantic import JsonValue

from kgplatform.answer.answer import Answer, Usage
from kgplatform.answer.wording import describe, needs_a_table, summarise
from kgplatform.core.errors import UsageError
from kgplatform.core.settings import DEFAULT_RESULT_LIMIT
from kgplatform.language.linking.linker import Linker
from kgplatform.plan.evidence import Edge, Evidence, Passage
from kgplatform.retrievers.agents import operations
from kgplatform.retrievers.agents.workspace import BadCallError, ResultSet, Workspace
from kgplatform.retrievers.context import Context, Options
from kgplatform.retrievers.prompts import schema_text
from kgplatform.retrievers.registry import AUTO
from kgplatform.serve import limits
from kgplatform.serve.requests import PreviousAnswer
from kgplatform.serve.service import Service
from kgplatform.store.read.domain import Domain
from kgplatform.store.record import key_of
from kgplatform.view import subgraphs

Reply: TypeAlias = dict[str, Any]
DomainName: TypeAlias = limits.Name | None

_ROWS = 100
_PASSAGES = 2


class Tools:
    """One client's tools. It keeps the handles that the graph tools have given out."""

    def __init__(self, kb: Service) -> None:
        self._kb = kb
        self._handles: dict[str, dict[str, ResultSet]] = defaultdict(dict)
        self._handles_lock = threading.Lock()

    def all(self) -> list[Callable[..., Any]]:
        return [
            *(self.domains, self.schema, self.search, self.ask, self.plan, self.recommend),
            *(self.node, self.subgraph, self.cypher),
            *map(self._graph_tool, operations.ALL),
        ]

    def domains(self) -> Reply:
        """The graphs that are loaded. If there is only one, `domain` may be left out."""
        keys = ("name", "kind", "nodes", "edges")
        return {"domains": [{key: row[key] for key in keys} for row in self._kb.domains()]}

    def schema(self, domain: DomainName = None) -> str:
        """A graph's labels, properties and relationship patterns. Every node has id and name."""
        return self._kb.read(domain, lambda stored: schema_text(Context(stored, Options(), None)))

    def search(
        self, text: limits.Question, domain: DomainName = None, k: limits.Hits = 10
    ) -> Reply:
        """The nodes nearest in meaning to the text, an exact name first."""
        rows = self._kb.search(text, domain, k=k)
        return {"nodes": [row | {"score": round(row["score"], 2)} for row in rows]}

    def ask(
        self,
        question: limits.Question,
        domain: DomainName = None,
        retriever: limits.Name = AUTO,
        limit: limits.Rows = DEFAULT_RESULT_LIMIT,
        proof: bool = False,
        previous: PreviousAnswer | None = None,
    ) -> Reply:
        """Answer a question in plain English: prerequisites, neighbours, paths, counts, totals,
        tables, definitions. `proof` adds the edges and the Cypher. For "which of them...", give
        the last answer's `ids` and `truncated` as `previous`."""
        before = previous.model_dump() if previous else None
        answer = self._kb.ask(question, domain, retriever=retriever, limit=limit, previous=before)
        if answer.error:
            raise UsageError(answer.error)
        return _brief(answer, with_proof=proof)

    def plan(
        self, goals: limits.Names, domain: DomainName = None, mastered: limits.Names | None = None
    ) -> Reply:
        """What is still to be learned for the goals, in study order."""
        plan = self._kb.plan(goals, domain, mastered=mastered or ())
        return {"items": plan.items} | _non_empty(notes=plan.notes)

    def recommend(
        self,
        domain: DomainName = None,
        mastered: limits.Names | None = None,
        question: limits.Question | None = None,
        k: limits.Hits = 3,
    ) -> Reply:
        """The concepts that a student should study next, given what they know and asked."""
        found = self._kb.recommend(domain, mastered=mastered or (), question=question, k=k)
        reasons = [suggestion.reason for suggestion in found.suggestions]
        return {"items": found.items} | _non_empty(reasons=reasons, notes=found.notes)

    def node(self, name: limits.Name, domain: DomainName = None) -> Reply:
        """One node's properties, its number of neighbours by relation, and passages about it."""
        details = self._kb.read(domain, lambda d: subgraphs.details(d, *_ids(d, [name])))
        counts = {
            f"-{each.type}->" if each.outgoing else f"<-{each.type}-": each.total
            for each in details.relations
        }
        passages = _quoted(self._kb.passages(details.node.id, domain, k=_PASSAGES))
        found = _non_empty(properties=details.properties, neighbours=counts, passages=passages)
        return asdict(details.node) | found

    def subgraph(self, around: limits.Centres, domain: DomainName = None) -> Reply:
        """The edges among these nodes, given by name, and their neighbours."""
        if not around:
            raise UsageError("Name at least one node in `around`.")
        drawing = self._kb.read(domain, lambda d: subgraphs.part(d, around=_ids(d, around)))
        edges = _triples(drawing.edges, {node.id: node.name for node in drawing.nodes})
        is_cut = drawing.truncated or len(edges) > _ROWS
        return {"edges": edges[:_ROWS]} | _non_empty(truncated=is_cut)

    def cypher(
        self,
        query: limits.Query,
        domain: DomainName = None,
        parameters: dict[str, JsonValue] | None = None,
        limit: limits.Rows = _ROWS,
    ) -> Reply:
        """Run read-only Cypher. With `domain` it matches only that graph; without, all of them."""
        rows = self._kb.match(query, domain, parameters, limit).rows
        table = {"columns": rows.columns, "rows": [list(row.values()) for row in rows]}
        return table | _non_empty(truncated=rows.truncated)

    def _graph_tool(self, tool: operations.Operation) -> Callable[..., Any]:
        """Wrap an operation on handles, so that it takes a domain in place of a workspace."""

        def call(domain: str, **arguments: Any) -> str | Reply:
            def use(stored: Domain) -> str | Evidence:
                space = Workspace(Context(stored, Options(), None))
                space.handles = self._handles[key_of(domain)]
                return tool(space, **arguments)

            try:
                with self._handles_lock:
                    outcome = self._kb.read(domain, use)
            except BadCallError as error:
                raise UsageError(str(error).replace("call decline", "say so")) from error
            if isinstance(outcome, str):
                return outcome
            return _brief(Answer(describe(outcome), outcome, "tools", Usage()), with_proof=False)

        workspace, *rest = inspect.signature(tool).parameters.values()
        parameters = [workspace.replace(name="domain", annotation=limits.Name), *rest]
        vars(call)["__signature__"] = inspect.Signature(parameters)
        call.__name__, call.__doc__ = tool.__name__, tool.__doc__
        return call


def _ids(domain: Domain, names: Iterable[str]) -> list[str]:
    return [domain.derived(Linker).one(name).id for name in names]


def _brief(answer: Answer, *, with_proof: bool) -> Reply:
    keys = ("question", "status", "text", "items", "ids", "columns", "rows")
    reply: Reply = {key: getattr(answer, key) for key in keys}
    if needs_a_table(answer.evidence):
        reply["text"] = summarise(answer.evidence)  # The client need not pay for the rows twice.
    if answer.value is not None:
        reply["value"] = answer.value
    # An answer with no items and no value is about edges, so they are the answer.
    needs_edges = with_proof or not (answer.items or answer.value is not None)
    return reply | _non_empty(
        candidates=answer.candidates,
        truncated=answer.truncated,
        total=answer.truncated and answer.total,
        passages=_quoted(answer.evidence.passages),
        edges=needs_edges and _triples(answer.edges, answer.evidence.names_by_id()),
        cypher=with_proof and answer.explain(),
    )


def _quoted(passages: Iterable[Passage]) -> list[Reply]:
    return [{"source": passage.source, "text": passage.text} for passage in passages]


def _triples(edges: Iterable[Edge], names: dict[str, str]) -> list[list[str]]:
    return [[names[edge.source], edge.type, names[edge.target]] for edge in edges]


def _non_empty(**values: Any) -> Reply:
    return {key: value for key, value in values.items() if value}
