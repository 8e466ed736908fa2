"""Puts a question to a retriever, and turns the evidence into an answer."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from kgplatform.answer import prose
from kgplatform.answer.answer import Answer, Usage
from kgplatform.answer.previous import Previous
from kgplatform.answer.quoting import is_text, quote
from kgplatform.answer.table import table_of
from kgplatform.answer.wording import describe
from kgplatform.core.errors import (
    DomainError,
    InputError,
    LimitError,
    ModelError,
    QueryError,
    UsageError,
)
from kgplatform.models.model import Budget, Model
from kgplatform.models.pool import ModelPool
from kgplatform.models.session import Meter, Session
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers.context import Context, Options
from kgplatform.retrievers.facts import numbered_facts
from kgplatform.retrievers.premise import contradiction
from kgplatform.retrievers.registry import AUTO, BASELINES, RETRIEVERS, Retriever
from kgplatform.retrievers.text.passages import TOP_CHUNKS
from kgplatform.retrievers.text.ranking import best_passages
from kgplatform.store.catalog import Catalog
from kgplatform.store.read.domain import Domain


@dataclass(frozen=True)
class Asker:
    """Asks questions. `prose` is the method by which a model words answers, if one is to."""

    catalog: Catalog
    options: Options = field(default_factory=Options)
    model: Model | None = None
    coach: Model | None = None
    prose: str | None = None
    budget: Budget = field(default_factory=Budget)

    def ask(
        self, question: str, domain: str, retriever: Retriever, previous: Previous | None = None
    ) -> Answer:
        """A failed query or model call gives a failed answer. A wrong setting raises."""
        # Starting the server is no part of the time that an answer takes.
        record = self.catalog.open(domain).record
        started, meter = time.perf_counter(), Meter()
        model, coach = (
            Session(each, self.budget, self.options.seed, meter) if each else None
            for each in (self.model, self.coach)
        )

        def retrieve(stored: Domain) -> Evidence:
            obstacle = previous.obstacle(stored) if previous else ""
            ids = previous.ids if previous and not obstacle else ()
            context = Context(stored, replace(self.options, previous=ids), model)
            against = contradiction(question, context) if retriever.checks_premise else None
            found = against or retriever.retrieve(question, context)
            if obstacle and found.status == "unsupported":
                note = f"{found.note} The answer before cannot be followed up: {obstacle}."
                return replace(found, note=note.lstrip())
            return found

        written = retrieved = None
        try:
            evidence = retrieved = self.catalog.read(domain, retrieve)
            method = self.prose or ("direct" if _writes_prose(retriever, evidence) else None)
            if model and method and _is_worth_prose(evidence):
                facts = numbered_facts(evidence, natural=self.options.natural_evidence)
                task = prose.ProseTask(question, facts, evidence.reasoning, model, coach)
                written = prose.write(method, task)
                evidence = _with_prose(evidence, written)
        except (QueryError, ModelError) as error:
            evidence = Evidence(status="failed", note=str(error))
        text = quote(question, evidence) if is_text(evidence) else describe(evidence)
        if question and record.text and record.is_from_text and retriever.name not in BASELINES:
            evidence = self._with_best_passages(question, domain, evidence)
        return Answer(
            evidence.prose or text,
            evidence,
            evidence.retriever or retriever.name,
            Usage(**vars(meter), seconds=time.perf_counter() - started),
            written.citations if written else (),
            retrieved,
            question,
            record.name,
            record,
        )

    def _with_best_passages(self, question: str, domain: str, evidence: Evidence) -> Evidence:
        """A domain that is only text shows its best passages, whatever became of the question."""
        if len(found := evidence.passages) < (count := min(TOP_CHUNKS, self.options.limit)):
            with suppress(QueryError, ModelError):  # The answer is worth having without them.
                found = self.catalog.read(
                    domain, lambda d: best_passages(question, d, found, count)
                )
        # Passages alone would make it prose, so a table is worked out before they are added.
        columns, rows = table_of(evidence)
        return replace(
            evidence, passages=found, columns=tuple(columns), rows=tuple(map(tuple, rows))
        )


def asker_for(
    catalog: Catalog, models: ModelPool, retriever: Retriever, method: str | None, options: Options
) -> Asker:
    """An asker for a user's question, with the default model where the question may call one."""
    if method not in (None, *prose.FOR_USERS):
        raise UsageError(f"--prose takes one of: {', '.join(prose.FOR_USERS)}.")
    model = None
    if models.default and (retriever.model_calls or method):
        model = models.named(models.default)
    if retriever.needs_model or method:
        purpose = f"The retriever {retriever.name}" if retriever.needs_model else "--prose"
        model = models.session(purpose, "kg ask QUESTION --retriever ckg").model
    return Asker(catalog, options, model, prose=method, budget=models.budget)


def ask_each(
    path: Path, ask: Callable[[str, str | None], Answer], retriever: str
) -> Iterator[Answer]:
    """Ask each line of a file, of the domain that it names. A line that fails stops no other."""
    from kgplatform.files.questions import read_entries

    asked = [(entry.question, entry.text("domain")) for entry in read_entries(path)]
    if not asked:
        raise InputError.at(path, None, 'is empty. Add a line like {"question": "..."}.')
    for question, domain in asked:
        try:
            yield ask(question, domain)
        except (DomainError, LimitError) as error:
            yield failure(question, retriever, error)


def failure(question: str, retriever: str, error: object) -> Answer:
    evidence = Evidence(status="failed", note=str(error))
    return Answer(str(error), evidence, retriever, Usage(), question=question)


def _writes_prose(asked: Retriever, evidence: Evidence) -> bool:
    """Whether a model should word the answer. Under `auto` it never words an exact one."""
    if asked.name == AUTO and evidence.retriever:
        return RETRIEVERS[evidence.retriever].writes_prose and evidence.plan is None
    return asked.writes_prose


def _is_worth_prose(evidence: Evidence) -> bool:
    """Not without evidence, as a model would improvise, nor for a correction that it may soften."""
    has_facts = any([evidence.nodes, evidence.edges, evidence.passages, evidence.literals])
    is_open = evidence.status == "answered" and not (evidence.prose or evidence.correction)
    return is_open and (has_facts or bool(evidence.rows) or evidence.value is not None)


def _with_prose(evidence: Evidence, written: prose.Prose) -> Evidence:
    steps = evidence.steps + written.steps
    if written.text is None:
        note = "What was retrieved does not answer the question."
        return Evidence(
            status="not_found",
            note=note,
            passages=evidence.passages,
            cypher=evidence.cypher,
            steps=steps,
        )
    return replace(evidence, prose=written.text, steps=steps)
