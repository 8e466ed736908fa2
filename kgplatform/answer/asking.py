"""Puts a question to a retriever."""

import time

from kgplatform.answer.answer import Answer, Usage
from kgplatform.answer.wording import describe
from kgplatform.errors import ModelError, QueryError, UsageError
from kgplatform.evidence import Evidence
from kgplatform.retrieve.context import Context
from kgplatform.retrieve.registry import Retriever
from kgplatform.store.catalog import Catalog


def ask(
    catalog: Catalog,
    question: str,
    domain: str,
    name: str,
    retriever: Retriever,
    *,
    limit: int,
    seed: int = 0,
) -> Answer:
    """A query or a model that fails gives a failed answer. A missing domain or server raises."""
    if limit < 1:
        raise UsageError("limit must be 1 or more.")
    catalog.open(domain)  # Starting the server is not part of the time that an answer takes.
    started = time.perf_counter()
    try:
        evidence = catalog.read(domain, lambda d: retriever(question, Context(d, limit, seed)))
    except (QueryError, ModelError) as error:
        evidence = Evidence(status="failed", note=str(error))
    return Answer(describe(evidence), evidence, name, Usage(seconds=time.perf_counter() - started))


def failure(retriever: str, error: object) -> Answer:
    return Answer(str(error), Evidence(status="failed", note=str(error)), retriever, Usage())
