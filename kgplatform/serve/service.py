"""The `KnowledgeBase` behind HTTP and MCP, with the extra access that they need."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from kgplatform.answer.answer import Answer
from kgplatform.answer.asking import Asker
from kgplatform.answer.previous import GivenAnswer, Previous
from kgplatform.api import KnowledgeBase
from kgplatform.core.errors import QueryError
from kgplatform.files.vocabulary import VocabularyFile
from kgplatform.retrievers.context import Options
from kgplatform.retrievers.registry import Retriever
from kgplatform.serve import choices
from kgplatform.store.read import confined
from kgplatform.store.read.domain import Domain

T = TypeVar("T")


class Service(KnowledgeBase):
    @property
    def model_name(self) -> str | None:
        return self._settings.model.name

    def read(self, domain: str | None, work: Callable[[Domain], T]) -> T:
        """Run `work` on one consistent state of the domain."""
        return self._catalog.read(domain, work)

    def ask_as_chosen(
        self,
        question: str,
        domain: str | None,
        limit: int,
        previous: GivenAnswer | None,
        reading: str,
    ) -> Answer:
        """Answer a question that a `Choice` has settled. That takes no model."""
        path = self._settings.synonyms
        options = Options(limit, synonyms=VocabularyFile.read(path) if path else None)
        retriever = Retriever("ckg", partial(choices.retrieve, reading))
        before = None if previous is None else Previous.of(previous)
        asker = Asker(self._catalog, options)
        return asker.ask(question, self._catalog.chosen(domain), retriever, before)

    def match(
        self, query: str, domain: str | None, parameters: Mapping[str, Any] | None, limit: int
    ) -> confined.Matches:
        """Run read-only Cypher on one domain, or on the whole database if none is named."""
        given = parameters or {}
        try:
            if domain is None:
                return confined.Matches(self.cypher(query, given, limit=limit))
            return self.read(domain, lambda d: confined.match(d, query, given, limit))
        except QueryError as error:
            raise QueryError(
                str(error).replace("use --write", "use `kg cypher --write`")
            ) from error
        except (OverflowError, ValueError) as error:  # Such as an integer of over 64 bits.
            raise QueryError(f"A value cannot pass between Python and Neo4j: {error}") from error
