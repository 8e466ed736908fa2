"""The ways to read a student's question: the names in it, its meaning, and a closer look."""

from collections.abc import Sequence
from typing import Protocol

from kgplatform.core.errors import DomainError
from kgplatform.language.linking.mentions import Mentions
from kgplatform.store.cypher.templates import statement
from kgplatform.store.read.domain import Domain
from kgplatform.teach.course import course_of


class Reader(Protocol):
    """None of these looks at an edge."""

    @property
    def has_vectors(self) -> bool: ...

    def named(self, text: str) -> list[str]:
        """The concepts that the text names, the longest name first."""

    def similarity(self, text: str, concepts: Sequence[str]) -> dict[str, float]:
        """The cosine of the text with each concept's name."""

    def relevance(self, text: str, concepts: Sequence[str]) -> dict[str, float]:
        """A cross-encoder's score for each concept."""


class DomainReader:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._concepts = domain.derived(course_of).concepts

    @property
    def has_vectors(self) -> bool:
        return self._domain.record.searchable

    def named(self, text: str) -> list[str]:
        found = filter(self._concepts.__contains__, self._domain.derived(Mentions).count(text))
        return sorted(found, key=lambda concept: -len(self._concepts[concept].name))

    def similarity(self, text: str, concepts: Sequence[str]) -> dict[str, float]:
        from kgplatform.models.embedder import embedder_named

        record = self._domain.record
        if not record.searchable:
            raise DomainError(
                f"'{record.name}' has no embeddings. Use the strategy graph or hybrid, or embed "
                f"it: {record.reload_command()}"
            )
        vector = embedder_named(str(record.embedding_model)).embed([text])[0].tolist()
        # The vector index is approximate, and cannot be held to a student's concepts.
        query = statement("search/similarity", domain=record.name, ids=concepts, vector=vector)
        cosines = {row["id"]: row["cosine"] for row in self._domain.database.read(query)}
        return {concept: cosines.get(concept, 0.0) for concept in concepts}

    def relevance(self, text: str, concepts: Sequence[str]) -> dict[str, float]:
        from kgplatform.models.reranker import relevance

        scores = relevance(text, [self._concepts[concept].name for concept in concepts])
        return dict(zip(concepts, scores, strict=True))
