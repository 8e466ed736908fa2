"""What the retrievers of text share: one search for a question, and its passages."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from kgplatform.core.errors import ModelError, QueryError
from kgplatform.core.settings import DEFAULT_EMBEDDER
from kgplatform.core.text import Chunk
from kgplatform.language.english.words import content_words, stems
from kgplatform.language.unspaced import is_unspaced
from kgplatform.plan.evidence import Evidence, Node, Passage, to_passage
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.text.question_types import names_in, term_asked_for
from kgplatform.retrievers.text.replies import Reply, replies_to
from kgplatform.store.read.domain import Domain
from kgplatform.store.text.corpus import PROFILE
from kgplatform.store.text.search import CHUNK, Scores, TextSearch

TOP_CHUNKS = 5

# With this cosine a text is surely on the question's subject, whatever its words.
_SURELY_RELATED = 0.45
_LEAST_SHARED_WORDS = 0.5
_VECTOR_DIGITS = 5
_PLACES_NAMED = 3
_NO_ANSWER = "does not seem to answer that"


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

        if self.text.embedder is None:
            return None
        # The default embedder has no words in these scripts, and finds all such texts alike.
        if self.text.embedder == DEFAULT_EMBEDDER and is_unspaced(self.question):
            return None
        vector = embedder_named(self.text.embedder).embed([self.question])[0]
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

    def nothing(self, chunks: Sequence[Chunk] = ()) -> Evidence:
        """A domain that is only text offers its nearest chunks all the same."""
        return Evidence(
            status="not_found",
            note=f"The text of {self.domain.name} has nothing on that.",
            passages=tuple(map(to_passage, chunks if self.domain.record.is_from_text else ())),
            cypher=tuple(self.ran),
        )

    def evidence(
        self,
        chunks: Sequence[Chunk],
        nearest: Scores,
        context: Context,
        *,
        takes_two_steps: bool = False,
    ) -> Evidence:
        """The best passages and, unless a model is to write from them, the part that answers."""
        best = chunks[: min(TOP_CHUNKS, context.limit)]
        if not self.is_met_by((f"{chunk.heading} {chunk.text}" for chunk in best), nearest):
            return self.nothing(best)
        found = Evidence(supporting=mentioned(best, self.domain), cypher=tuple(self.ran))
        try:
            replies = self.replies(chunks, takes_two_steps) if context.picks_sentences else []
        except ModelError as error:  # The passages are worth having without it.
            return replace(with_replies(found, best, []), status="not_found", note=str(error))
        if replies or not context.picks_sentences:
            return with_replies(found, best, replies)
        asked = term_asked_for(self.question)
        lack = f"does not define {asked.term}" if asked and asked.is_surely_a_term else _NO_ANSWER
        note = f"The text of {self.domain.name} {lack}. The nearest passages: {places(best)}."
        return replace(with_replies(found, best, []), status="not_found", note=note)

    def replies(self, chunks: Sequence[Chunk], takes_two_steps: bool = False) -> list[Reply]:
        """A text without vectors was stored to do without models, so its words alone are judged."""
        return replies_to(
            self.question,
            chunks,
            may_use_a_model=self.text.embedder is not None,
            takes_two_steps=takes_two_steps,
        )


def with_replies(found: Evidence, chunks: Sequence[Chunk], replies: Sequence[Reply]) -> Evidence:
    """The chunks that answer become the first passages."""
    ordered = list(dict.fromkeys([*(reply.chunk for reply in replies), *chunks]))[: len(chunks)]
    return replace(found, passages=tuple(map(to_passage, ordered)), quotes=quotes_of(replies))


def quotes_of(replies: Iterable[Reply]) -> tuple[Passage, ...]:
    return tuple(replace(to_passage(reply.chunk), text=reply.text) for reply in replies)


def places(chunks: Iterable[Chunk]) -> str:
    return "; ".join(list(dict.fromkeys(to_passage(c).place for c in chunks))[:_PLACES_NAMED])


def shares_enough(asked: set[str], found: set[str]) -> bool:
    return len(asked & found) >= max(1, _LEAST_SHARED_WORDS * len(asked))


def mentioned(chunks: Iterable[Chunk], domain: Domain) -> tuple[Node, ...]:
    ids = dict.fromkeys(node for chunk in chunks for node in chunk.mentions)
    return tuple(domain.nodes[node] for node in ids if node in domain.nodes)


def about_node(domain: Domain, node: str, k: int) -> list[Passage]:
    if domain.record.text is None:
        return []
    search = TextSearch(domain, domain.record.text)
    rows = sorted(search.about([node]), key=lambda r: (not r["defines"], -r["weight"], r["id"]))
    return list(map(to_passage, search.chunks(row["id"] for row in rows[:k])))
