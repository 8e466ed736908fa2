"""Takes a course description through every stage, from its score to its files."""

import hashlib
import logging
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from kgplatform.author.course import concepts, dependencies, output, rubric
from kgplatform.author.course.description import Description
from kgplatform.author.course.draft import FORMAT_VERSION, Draft
from kgplatform.author.course.prompter import Prompter
from kgplatform.author.course.repair import Dag, Fault, repaired
from kgplatform.core.errors import BudgetError, KgError, UsageError
from kgplatform.files.saving import in_the_way, publishing, write_json
from kgplatform.formats.learning.table import GRAPH_FILE, NAMES_FILE
from kgplatform.models.chat import Reply
from kgplatform.models.pool import ModelPool
from kgplatform.models.session import Session

log = logging.getLogger(__name__)

DRAFT_FILE = ".kg-generate.json"
_RECORD_FILE = "generation.json"
_MANY_ALIKE = 8


@dataclass(frozen=True)
class CourseRequest:
    """What to generate. `batch_size` is how many concepts' prerequisites one call asks for."""

    description: Description
    concepts: int
    batch_size: int

    def digest(self, model: str) -> str:
        terms = self.description.text, self.concepts, self.batch_size, model
        return hashlib.sha256(repr(terms).encode()).hexdigest()


@dataclass(frozen=True)
class ModelUsage:
    """`cost_usd` is None where the model's price is not known."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0

    def __str__(self) -> str:
        cost = "price not known" if self.cost_usd is None else f"${self.cost_usd:.2f}"
        tokens = f"{self.input_tokens:,} input and {self.output_tokens:,} output tokens"
        return f"{self.calls:,} model calls, {tokens}, {cost}"


@dataclass(frozen=True)
class Generation:
    """The result of `kg generate`. `usage` includes the runs that this one resumed."""

    score: int
    rubric: list[rubric.Criterion]
    estimate: ModelUsage
    model: str | None = None
    usage: ModelUsage = ModelUsage()
    nodes: int = 0
    edges: int = 0
    correction_rounds: int = 0
    repairs: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)

    @property
    def suggestions(self) -> list[str]:
        return [f"{each.name}: {each.suggestion}" for each in self.rubric if each.suggestion]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"suggestions": self.suggestions, "files": list(map(str, self.files))}


def draft_course(
    course: Path,
    out: Path | None,
    models: ModelPool,
    *,
    size: int,
    batch_size: int,
    min_score: int,
    dry_run: bool,
    overwrite: bool,
) -> Generation:
    """Score a description, and unless it is a dry run, have the model draft `size` concepts."""
    if size < concepts.FEWEST_CONCEPTS:
        raise UsageError(f"A learning graph needs at least {concepts.FEWEST_CONCEPTS} concepts.")
    if batch_size < 1:
        raise UsageError("--batch-size must be at least 1.")
    request, session = CourseRequest(Description.read(course), size, batch_size), None
    if models.default or not dry_run:
        session = models.session("Generating a graph", "kg generate COURSE.md --dry-run")
    criteria = rubric.score(request.description)
    score = sum(criterion.points for criterion in criteria)
    scored = Generation(score, criteria, _estimate(request, session), models.default)
    if score < min_score:
        heading = f"The description scores {score}, which is under --min-score."
        raise KgError("\n  ".join([heading, *scored.suggestions]))
    if dry_run or session is None:
        return scored
    return _generate(request, scored, session, out or Path(request.description.slug), overwrite)


def _generate(
    request: CourseRequest, scored: Generation, session: Session, folder: Path, overwrite: bool
) -> Generation:
    draft = Draft.resumed(folder / DRAFT_FILE, request.digest(session.model.name))
    if not draft.is_finished:
        # Find what is in the way before any money is spent.
        for name in (GRAPH_FILE, NAMES_FILE, output.REVIEW_FILE, _RECORD_FILE):
            if not overwrite and (folder / name).exists():
                raise in_the_way(folder / name)
        _announce(scored, draft, session)
        _finish(Prompter(session, draft, lambda: draft.save(folder / DRAFT_FILE)), request)

    graph, faults = repaired(draft.concepts, draft.needs)
    result = replace(
        scored,
        usage=ModelUsage(draft.calls, **asdict(draft.meter)),
        nodes=len(graph),
        edges=len(graph.edges),
        correction_rounds=draft.corrections,
        repairs=[f"{fault.concept}: {fault.problem} {fault.repair}" for fault in faults],
        warnings=list(_warnings(request, graph, faults)),
    )
    with publishing(folder, overwrite=overwrite) as (scratch, files):
        output.write(scratch, draft, graph, faults)
        record = {key: value for key, value in result.to_dict().items() if key != "files"}
        write_json(scratch / _RECORD_FILE, {"format_version": FORMAT_VERSION, **record})
    return replace(result, files=files)


def _finish(prompter: Prompter, request: CourseRequest) -> None:
    draft, description = prompter.draft, request.description
    prompter.checkpoint()  # A folder that cannot be written should fail before the first call.
    try:
        if not draft.has_concepts:
            concepts.propose(prompter, description.text, request.concepts)
        dependencies.assign(prompter, description.name, request.batch_size)
        dependencies.correct(prompter, description.name, request.batch_size)
    except (KgError, KeyboardInterrupt):
        if draft.units:
            log.info("What is done so far is saved. Run the same command to go on from there.")
        raise
    draft.is_finished = True
    prompter.checkpoint()


def _warnings(request: CourseRequest, graph: Dag, faults: Sequence[Fault]) -> Iterator[str]:
    if len(graph) < request.concepts:
        yield f"The model named only {len(graph)} distinct concepts of {request.concepts}."
    if faults:
        yield (
            f"{len(faults)} fault(s) that the model did not correct were repaired by rule. "
            f"Check the column Repaired of {output.REVIEW_FILE}."
        )
    alike = max(Counter(frozenset(needs) for needs in graph.succ.values() if needs).values())
    if alike >= max(_MANY_ALIKE, len(graph) / 3):
        advice = "--batch-size 1" if request.batch_size > 1 else "a stronger model"
        yield f"{alike} concepts were given the very same prerequisites. Try {advice}."


def _announce(scored: Generation, draft: Draft, session: Session) -> None:
    log.info("The description scores %d of 100.", scored.score)
    for suggestion in scored.suggestions:
        log.info("  %s", suggestion)
    if scored.score < rubric.GOOD_SCORE:
        log.warning("Below %d, the model must guess much of the course.", rubric.GOOD_SCORE)
    log.info("Estimate: %s.", scored.estimate)
    if draft.calls:
        log.info("Resuming after %s.", ModelUsage(draft.calls, **asdict(draft.meter)))
    to_come = (scored.estimate.cost_usd or 0) - (draft.meter.cost_usd or 0)
    if session.budget.limit is not None and to_come > session.budget.limit - session.budget.spent:
        raise BudgetError(
            f"The estimate, ${to_come:.4f}, is over --max-cost. Raise that, or lower --concepts."
        )


def _estimate(request: CourseRequest, session: Session | None) -> ModelUsage:
    """Assumes one round of corrections for a fifth of the concepts, and no prompt caching."""
    instructions, label, answer = 300, 5, 25  # In tokens.
    size, batch = request.concepts, request.batch_size
    units = concepts.unit_count(size)
    naming = 1 + units * math.ceil(size / units / concepts.BATCH)
    linking = 1 + math.ceil(size / batch) + math.ceil(size / 5 / batch)
    each_naming = instructions + len(request.description.text) // 4 + size * label // 2
    each_linking = instructions + 2 * (size + batch) * label  # Prompt and schema.
    calls = naming + linking
    read = round(naming * each_naming + linking * each_linking, -2)
    written = round(size * label + size * answer * 6 // 5, -2)
    # Priced call by call, since some models charge more for a very long prompt.
    typical = Reply("", input_tokens=read // calls, output_tokens=written // calls)
    price = session.model.price(typical) if session else None
    return ModelUsage(calls, read, written, None if price is None else price * calls)
