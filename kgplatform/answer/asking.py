"""Puts a question to a retriever, and turns the evidence into an answer."""

import time
from dataclasses import dataclass, field, replace

from kgplatform.answer import prose
from kgplatform.answer.answer import Answer, Usage
from kgplatform.answer.quoting import is_text, quote
from kgplatform.answer.wording import describe
from kgplatform.errors import ModelError, QueryError
from kgplatform.evidence import Evidence
from kgplatform.models.model import Budget, Model
from kgplatform.models.session import Meter, Session
from kgplatform.retrieve.context import Context, Options
from kgplatform.retrieve.premise import contradiction
from kgplatform.retrieve.registry import AUTO, RETRIEVERS, Retriever
from kgplatform.store.catalog import Catalog
from kgplatform.store.domain import Domain


@dataclass(frozen=True)
class Asker:
    """`prose` is the method by which the model writes the text. Without one, the code does."""

    catalog: Catalog
    options: Options = field(default_factory=Options)
    model: Model | None = None
    coach: Model | None = None
    prose: str | None = None
    budget: Budget = field(default_factory=Budget)

    def ask(self, question: str, domain: str, retriever: Retriever) -> Answer:
        """A query or a model call that fails gives a failed answer. A fault of set-up raises."""
        # Starting the server is no part of the time that an answer takes.
        self.catalog.open(domain)
        started, meter = time.perf_counter(), Meter()
        model, coach = (
            Session(each, self.budget, self.options.seed, meter) if each else None
            for each in (self.model, self.coach)
        )

        def retrieve(stored: Domain) -> Evidence:
            context = Context(stored, self.options, model)
            against = contradiction(question, context) if retriever.checks_premise else None
            return against or retriever.retrieve(question, context)

        written = retrieved = None
        try:
            evidence = retrieved = self.catalog.read(domain, retrieve)
            method = self.prose or ("direct" if _writes_prose(retriever, evidence) else None)
            if model and method and _is_worth_prose(evidence):
                written = prose.write(
                    method, question, evidence, model, coach, self.options.natural_evidence
                )
                evidence = _with_prose(evidence, written)
        except (QueryError, ModelError) as error:
            evidence = Evidence(status="failed", note=str(error))
        return Answer(
            evidence.prose
            or (quote(question, evidence) if is_text(evidence) else describe(evidence)),
            evidence,
            evidence.retriever or retriever.name,
            Usage(**vars(meter), seconds=time.perf_counter() - started),
            written.citations if written else (),
            retrieved,
        )


def failure(retriever: str, error: object) -> Answer:
    return Answer(str(error), Evidence(status="failed", note=str(error)), retriever, Usage())


def _writes_prose(asked: Retriever, evidence: Evidence) -> bool:
    """Where `auto` chose, an exact answer needs no model."""
    if asked.name == AUTO and evidence.retriever:
        return RETRIEVERS[evidence.retriever].writes_prose and evidence.plan is None
    return asked.writes_prose


def _is_worth_prose(evidence: Evidence) -> bool:
    """With no evidence a model would improvise, and it would soften a correction."""
    has_facts = any([evidence.nodes, evidence.edges, evidence.passages, evidence.literals])
    is_open = evidence.status == "answered" and not (evidence.prose or evidence.correction)
    return is_open and (has_facts or evidence.value is not None)


def _with_prose(evidence: Evidence, written: prose.Prose) -> Evidence:
    steps = evidence.steps + written.steps
    if written.text is None:
        note = "What was retrieved does not answer the question."
        return Evidence(status="not_found", note=note, cypher=evidence.cypher, steps=steps)
    return replace(evidence, prose=written.text, steps=steps)
