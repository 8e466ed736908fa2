"""What the retrievers of text share: one search for a question, and its passages."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from kgplatform.core.errors import QueryError
from kgplatform.core.settings import DEFAULT_EMBEDDER
from kgplatform.core.text import Chunk
from kgplatform.language.english.words import content_words, stems
from kgplatform.language.unspaced import is_unspaced
from kgplatform.plan.evidence import Evidence, Node, Passage
from kgplatform.retrievers.text.question_types import names_in
from kgplatform.store.read.domain import Domain
from kgplatform.store.text.corpus import PROFILE
from kgplatform.store.text.search import CHUNK, Scores, TextSearch

TOP_CHUNKS = 5

# With this cosine a text is surely on the question's subject, whatever its words.
_SURELY_RELATED = 0.45
_LEAST_SHARED_WORDS = 0.5
_VECTOR_DIGITS = 5


class QuestionSearch(TextSearch):
    def __init__(self, question: str, domain: Domain) -> None:
        if domain.record.text is None:
            raise QueryError(f"{domain.name} has no text. Add some with `kg ingest PATH`.")
        super().__init__(domain, domain.record.text)
        self.question, self.domain = question, domain
        self.words = content_words(question)

    @cached_property
    def vector(self) -> list[float] | None:
        """The question's embedding, or None if there are no vectors that could judge it."""
        from kgplatform.models.embedder import embedder_named

        if self._text.embedder is None:
            return None
        # The default embedder has no words in these scripts, and finds all such texts alike.
        if self._text.embedder == DEFAULT_EMBEDDER and is_unspaced(self.question):
            return None
        vector = embedder_named(self._text.embedder).embed([self.question])[0]
        return [round(value, _VECTOR_DIGITS) for value in vector.tolist()]

    def nearest(self, k: int, label: str = CHUNK) -> Scores:
        """The k best matches by meaning, or by words if there are no vectors."""
        if self.vector:
            return self.by_vector(self.vector, k, label)
        return self.by_words(self.words, k, label)

    def is_met_by(self, texts: Iterable[str], nearest: Scores, *, is_named: bool = False) -> bool:
        """Whether the texts are about the question at all, since a search always finds some.

        `is_named` says that the question names something that the texts are about.
        """
        asked, found = stems(self.question), list(map(stems, texts))
        names = names_in(self.question)
        lacks_a_name = any(self._lacks(name, found) for name in names)
        if lacks_a_name and asked == stems(" ".join(names)):
            return False  # It asks for nothing but that name, and a near one is someone else's.
        if is_named or (self.vector and max(nearest.values(), default=0) >= _SURELY_RELATED):
            return True
        return not lacks_a_name and any(shares_enough(asked, each) for each in found)

    def _lacks(self, word: str, found: Sequence[set[str]]) -> bool:
        return not any(stems(word) <= each for each in found) and not any(
            self.by_words([word], 1, label) for label in (CHUNK, PROFILE)
        )

    def nothing(self) -> Evidence:
        note = f"The text of {self.domain.name} has nothing on that."
        return Evidence(status="not_found", note=note, cypher=tuple(self.ran))

    def evidence(self, chunks: Sequence[Chunk], nearest: Scores) -> Evidence:
        """The passages, with the nodes that they mention in support."""
        if not self.is_met_by((f"{chunk.heading} {chunk.text}" for chunk in chunks), nearest):
            return self.nothing()
        return Evidence(
            passages=tuple(map(to_passage, chunks)),
            supporting=mentioned(chunks, self.domain),
            cypher=tuple(self.ran),
        )


def shares_enough(asked: set[str], found: set[str]) -> bool:
    return len(asked & found) >= max(1, _LEAST_SHARED_WORDS * len(asked))


def to_passage(chunk: Chunk) -> Passage:
    return Passage(chunk.text, chunk.source, chunk.heading, chunk.page, chunk.id)


def mentioned(chunks: Iterable[Chunk], domain: Domain) -> tuple[Node, ...]:
    ids = dict.fromkeys(node for chunk in chunks for node in chunk.mentions)
    return tuple(domain.nodes[node] for node in ids if node in domain.nodes)


def about_node(domain: Domain, node: str, k: int) -> list[Passage]:
    if domain.record.text is None:
        return []
    search = TextSearch(domain, domain.record.text)
    rows = sorted(search.about([node]), key=lambda r: (not r["defines"], -r["weight"], r["id"]))
    return list(map(to_passage, search.chunks(row["id"] for row in rows[:k])))
