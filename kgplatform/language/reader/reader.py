"""Answers a question in everyday words, or declines."""

from collections.abc import Callable
from datetime import date
from functools import cache

from kgplatform.core.vocabulary import Vocabulary
from kgplatform.language.linking.linker import Linker
from kgplatform.language.outcome import Understood, unsupported
from kgplatform.language.reader.acceptance import ambiguity, is_sure, objection
from kgplatform.language.reader.catalog import catalog_of
from kgplatform.language.reader.links import Linked, SchemaLinker
from kgplatform.language.reader.mentions import Question
from kgplatform.language.reader.network import Network, shipped
from kgplatform.language.reader.plans import understood
from kgplatform.language.reader.readings import Reading, readings
from kgplatform.language.reader.search import Found, likeliest
from kgplatform.language.reader.values import Values, index_of
from kgplatform.plan.evidence import Evidence
from kgplatform.store.read.domain import Domain

Run = Callable[[Understood], Evidence]

_MOST_WORDS = 120  # With punctuation marks.
_WORTH_OFFERING = 0.15
_TOGETHER_SURE = 0.85


class Reader:
    def __init__(self, domain: Domain, vocabulary: Vocabulary, network: Network) -> None:
        self._domain, self._network = domain, network
        self.catalog = catalog_of(domain, vocabulary)
        self._linker = SchemaLinker(self.catalog, network.lexicon)
        self._index_of = cache(index_of)

    def answer(self, question: str, previous: tuple[str, ...], run: Run) -> Evidence:
        words = Question(question).words
        if not self.catalog.items or len(words) > _MOST_WORDS:
            return unsupported()
        if next(filter(str.isalnum, words), "").lower() in ("why", "explain"):
            return unsupported("it asks for an explanation")
        linked, found = self.read(question, previous, run)
        if not found:
            return unsupported()
        best, settings = found[0], self._network.settings
        if reason := objection(best, linked, self.catalog.kind, settings["narrowing"]):
            return unsupported(reason)
        # In a graph made from text, every node is an entity, whatever its label.
        is_of_all = "entities" in map(str.lower, words) and len(self.catalog.labels) > 1
        if is_of_all and self._domain.record.text and best.evidence.value is not None:
            return unsupported("it may mean all entities, or only those of one type")
        if is_sure(best, linked, self.catalog.kind, settings):
            doubt = ambiguity(best, linked, gave_ids=linked.question.text != question)
            return Evidence(status="ambiguous", note=doubt) if doubt else best.evidence
        near = [each for each in found if each.chance >= _WORTH_OFFERING and each.evidence.plan]
        plans = tuple(dict.fromkeys(str(each.evidence.plan) for each in near))
        if len(plans) > 1 and sum(each.chance for each in near) >= _TOGETHER_SURE:
            note = "That question can be read in several ways, with different answers."
            return Evidence(status="ambiguous", note=note, candidates=plans)
        return unsupported(nearest=plans)

    def read(
        self, question: str, previous: tuple[str, ...], run: Run, *, exhaustive: bool = False
    ) -> tuple[Linked, list[Reading]]:
        """The question's links, and its readings with their results, likeliest first."""
        today, names = date.today(), self._domain.derived(Linker)
        plain, meant = names.without_ids(question)
        linked = self._linker.link(plain, today)

        def plan(found: Found) -> Understood:
            values = Values(linked, names, self._index_of, today, previous, meant)
            return understood(found.sketch, self.catalog, values)

        return linked, readings(likeliest(linked, self._network), plan, run, exhaustive)


def readers(domain: Domain) -> Callable[[Vocabulary], Reader]:
    """A domain's reader for each vocabulary, built once. Use it with `Domain.derived`."""
    return cache(lambda vocabulary: Reader(domain, vocabulary, shipped()))
