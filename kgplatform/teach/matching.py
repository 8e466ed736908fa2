"""Matches a student's question to concepts: by name, by embedding, or with a cross-encoder."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

from kgplatform.core.errors import DomainError
from kgplatform.course.course import course_of
from kgplatform.language.linking.linker import Linker
from kgplatform.store.read.domain import Domain


class ConceptMatcher(Protocol):
    """What a strategy can learn from a question. No method looks at the course's edges."""

    @property
    def has_vectors(self) -> bool: ...

    def named(self, text: str) -> list[str]:
        """Find the concepts that the text names, the longest name first."""

    def similarity(self, text: str, concepts: Sequence[str]) -> dict[str, float]:
        """Give the cosine of the text with each concept's name."""

    def relevance(self, text: str, concepts: Sequence[str]) -> dict[str, float]:
        """Score each concept's name against the text with a cross-encoder."""


class DomainMatcher:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._concepts = domain.derived(course_of).concepts
        # A question is compared first to see what it is about, and then by the strategy.
        self._cosines = cache(self._cosines_with)

    @property
    def has_vectors(self) -> bool:
        return self._domain.record.searchable

    def named(self, text: str) -> list[str]:
        found = filter(self._concepts.__contains__, self._domain.derived(Linker).count(text))
        return sorted(found, key=lambda concept: -len(self._concepts[concept].name))

    def similarity(self, text: str, concepts: Sequence[str]) -> dict[str, float]:
        cosines = self._cosines(text)
        return {concept: cosines.get(concept, 0.0) for concept in concepts}

    def _cosines_with(self, text: str) -> dict[str, float]:
        from kgplatform.models.embedder import embedder_named

        record = self._domain.record
        if not record.searchable:
            raise DomainError(
                f"'{record.name}' has no embeddings. Use the strategy graph or hybrid, or embed "
                f"it: {record.reload_command()}"
            )
        vector = embedder_named(str(record.embedding_model)).embed([text])[0].tolist()
        # The vector index is approximate, and cannot be held to a student's concepts.
        return self._domain.cosines(vector, list(self._concepts))

    def relevance(self, text: str, concepts: Sequence[str]) -> dict[str, float]:
        from kgplatform.models.reranker import relevance

        scores = relevance(text, [self._concepts[concept].name for concept in concepts])
        return dict(zip(concepts, scores, strict=True))
