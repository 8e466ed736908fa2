"""The part of an ingest that calls a model: its estimate, the facts, and the reports."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TypeVar

from kgplatform.core.errors import BudgetError, ModelError
from kgplatform.core.progress import progress
from kgplatform.core.text import Chunk, Community
from kgplatform.documents.communities import with_written_report
from kgplatform.documents.extraction import Extractor
from kgplatform.documents.indexing import store_communities
from kgplatform.models.chat import Reply
from kgplatform.models.session import Meter, Session
from kgplatform.models.tokens import token_counter
from kgplatform.store.catalog import Catalog
from kgplatform.store.text.corpus import Corpus
from kgplatform.store.text.writer import writing_text

log = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R")

# Typical sizes, for the estimate. JSON makes a chunk's facts about as long as the chunk.
_EXAMPLE_TOKENS = 150
_LEAST_REPLY_TOKENS = 120
_REPORT = Reply("", input_tokens=500, output_tokens=120)
_CHUNKS_PER_REPORT = 2


@dataclass(frozen=True)
class IngestFailure:
    """A document that could not be read, or a chunk or report that the model failed on."""

    source: str
    reason: str
    chunk: str | None = None

    def __str__(self) -> str:
        # A reader's error names the file already.
        is_named = self.chunk is None and PurePath(self.source).name in self.reason
        return self.reason if is_named else f"{self.source}: {self.reason}"


@dataclass(frozen=True)
class Estimate:
    """`cost_usd` is None if the model's price is not known."""

    calls: int
    tokens: int
    cost_usd: float | None

    def __str__(self) -> str:
        cost = "at a price that is not known" if self.cost_usd is None else f"${self.cost_usd:.2f}"
        return f"about {self.calls:,} model calls and {self.tokens:,} tokens, {cost}"


def estimate(chunks: Sequence[Chunk], extractor: Extractor, model: Session) -> Estimate:
    count = token_counter()
    sizes, reports = [count(chunk.text) for chunk in chunks], -(-len(chunks) // _CHUNKS_PER_REPORT)
    prompts = len(chunks) * (count(extractor.instructions) + _EXAMPLE_TOKENS)
    read = sum(sizes) + prompts + reports * _REPORT.input_tokens
    written = (
        sum(max(size, _LEAST_REPLY_TOKENS) for size in sizes) + reports * _REPORT.output_tokens
    )
    cost = model.model.price(Reply("", input_tokens=read, output_tokens=written))
    return Estimate(len(chunks) + reports, read + written, cost)


def require_affordable(expected: Estimate, model: Session) -> None:
    log.info("Estimate: %s.", expected)
    if model.budget.limit is not None and (expected.cost_usd or 0) > model.budget.limit:
        raise BudgetError(
            f"The estimate, ${expected.cost_usd:.2f}, is over --max-cost. "
            "Raise that, or ingest fewer files."
        )


def extract_facts(
    catalog: Catalog, domain: str, chunks: Sequence[Chunk], extractor: Extractor, model: Session
) -> list[IngestFailure]:
    """Extract each chunk's facts and store them at once, so that an interrupt loses none."""

    def extract(chunk: Chunk, session: Session) -> str:
        heading = "" if chunk.text.startswith(chunk.heading) else f"{chunk.heading}\n\n"
        return extractor.extract(heading + chunk.text, session).to_json()

    failures = []
    for chunk, facts in _in_parallel("Extracting", chunks, extract, model):
        if isinstance(facts, ModelError):
            failures.append(IngestFailure(chunk.source, str(facts), chunk.id))
            continue
        with writing_text(catalog, domain) as writer:
            writer.save_facts(chunk.id, facts)
    return failures


def write_reports(catalog: Catalog, domain: str, model: Session) -> list[IngestFailure]:
    communities = catalog.read(domain, lambda stored: Corpus(stored).communities).values()
    plain = [community for community in communities if not community.written_by]
    written: dict[str, Community] = {}
    failures = []
    try:
        for community, result in _in_parallel("Writing reports", plain, with_written_report, model):
            if isinstance(result, ModelError):
                failures.append(IngestFailure(f"the report on {community.title}", str(result)))
            else:
                written[community.id] = result
    finally:
        if written:
            with writing_text(catalog, domain) as writer:
                current = writer.current().communities
                store_communities(writer, [written.get(i, each) for i, each in current.items()])
    return failures


def _in_parallel(
    description: str, items: Sequence[T], work: Callable[[T, Session], R], model: Session
) -> Iterator[tuple[T, R | ModelError]]:
    """Yield results as they finish. Each call has its own meter, as one is not thread-safe."""
    meters = [Meter() for _ in items]
    pool = ThreadPoolExecutor(model.model.concurrency)
    try:
        futures = {
            pool.submit(work, item, replace(model, meter=meter)): item
            for item, meter in zip(items, meters, strict=True)
        }
        with progress(description, len(items)) as advance:
            for future in as_completed(futures):
                error = future.exception()
                yield futures[future], error if isinstance(error, ModelError) else future.result()
                advance(1)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for meter in meters:
            model.meter.add(meter)
