"""The models that a run calls, and an estimate of what they will cost."""

import logging
from collections.abc import Sequence

from kgplatform.bench.settings import RunSettings
from kgplatform.bench.suites.base import Setup
from kgplatform.bench.suites.questions.rephrase import WORDINGS
from kgplatform.bench.suites.questions.systems import System
from kgplatform.core.errors import BudgetError
from kgplatform.models.chat import Reply
from kgplatform.models.model import Model, no_model

log = logging.getLogger(__name__)

_TYPICAL_CALL = Reply("", input_tokens=3_000, output_tokens=150)
_PROSE_CALLS = {None: 0, "direct": 1, "refine": 3, "self": 2, "coach": 2}


def checked_models(setup: Setup, systems: Sequence[System]) -> tuple[Model | None, Model | None]:
    """The model that answers and the one that judges. Raises if the run lacks one that it needs."""
    settings = setup.settings
    needs = [f"The retriever {each.name}" for each in systems if each.needs_model]
    needs += [f"--{name}" for name in ("generate", "rephrase") if getattr(settings, name)]
    if needs and not settings.model:
        raise no_model(needs[0], "kg bench --retriever ckg --retriever random")
    is_used = needs or any(each.model_calls for each in systems)
    names = (settings.model if is_used else None, settings.coach, settings.judge)
    answering, _, judge = (setup.models.named(name).checked() if name else None for name in names)
    return answering, judge


def calls_per_question(systems: Sequence[System], settings: RunSettings) -> int:
    """How often the answering model is typically called for one question."""
    each_one = (each.model_calls + _PROSE_CALLS[settings.generate] for each in systems)
    return sum(each_one) + settings.rephrase if settings.model else 0


def check_estimate(setup: Setup, systems: Sequence[System], questions: int) -> None:
    """Log what the run is likely to cost, and refuse it if that is over the budget."""
    settings, limit = setup.settings, setup.models.budget.limit
    asked = questions * settings.repeats * (WORDINGS if settings.rephrase else 1)
    calls = (asked * calls_per_question(systems, settings), asked * len(systems))
    work = zip(checked_models(setup, systems), calls, strict=True)
    priced = [(model.price(_TYPICAL_CALL), count) for model, count in work if model]
    if not priced:
        return
    cost = sum((price or 0) * count for price, count in priced)
    is_known = all(price is not None for price, _ in priced)
    estimate = f"about ${cost:.2f}" if is_known else "at a price that is not known"
    log.info("Estimate: %s model calls, %s.", f"{sum(count for _, count in priced):,}", estimate)
    if limit is not None and cost > limit:
        raise BudgetError(
            f"The estimate, ${cost:.2f}, is over --max-cost. Raise that, or lower --limit."
        )
