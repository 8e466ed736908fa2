"""What decides a run's outcomes. It is saved in the manifest, so that the run can be resumed."""

from dataclasses import dataclass
from typing import Any

from kgplatform.answer.prose import METHODS
from kgplatform.core.errors import UsageError
from kgplatform.models.model import no_model

# A run that calls a model asks this many questions, unless --limit says otherwise.
QUESTIONS_FOR_A_MODEL = 27


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    """The options of `kg bench`. `model`, `coach` and `judge` are names of models."""

    questions: str | None = None
    limit: int | None = None
    per_category: int | None = None
    repeats: int = 1
    seed: int = 42
    costs: bool = False
    model: str | None = None
    generate: str | None = None
    coach: str | None = None
    judge: str | None = None
    rephrase: bool = False
    natural_evidence: bool = False
    relevance_filter: bool = True

    @classmethod
    def from_options(cls, model: str | None, /, **options: Any) -> "RunSettings":
        """`model` is the model that is set, which is also what `judge=True` means."""
        if options.get("judge") is True:
            if model is None:
                raise no_model("--judge")
            options["judge"] = model
        if options.get("questions") is not None:
            options["questions"] = str(options["questions"])
        return cls(model=model, **options)

    def __post_init__(self) -> None:
        for name in ("limit", "per_category", "repeats"):
            if (count := getattr(self, name)) is not None and count < 1:
                raise UsageError(f"{name} must be 1 or more.")
        if self.generate not in (None, *METHODS):
            raise UsageError(f"--generate takes one of: {', '.join(METHODS)}.")
        if (self.generate == "coach") != (self.coach is not None):
            raise UsageError("--generate coach and --coach MODEL go together.")
