"""Every failure that a caller can act on is a `KgError`, and its message says how."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

_PROBLEMS_SHOWN = 20


class KgError(Exception):
    """The root of this package's exceptions."""


class UsageError(KgError):
    """The arguments are incomplete or contradict each other."""


class LimitError(KgError):
    """A question is longer than any that is taken."""


class ServerError(KgError):
    """Neo4j could not be fetched, started or reached."""


class QueryError(KgError):
    """A Cypher query was refused, failed or ran out of time."""


class DomainError(KgError):
    """A domain is missing, or cannot be used as asked."""


class ModelError(KgError):
    """A model could not be loaded or gave no usable reply. It costs a benchmark one case."""


class ModelSetupError(KgError):
    """No language model is set, or no call to it can succeed."""


class NoModelError(ModelSetupError):
    """`purpose` needs a language model, and none is set."""

    purpose = "This"


class BudgetError(KgError):
    """Going on would spend more than was allowed."""


class MissingExtraError(KgError):
    """An optional dependency is not installed."""

    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(
            f"{purpose} needs the '{extra}' extra. "
            f"In a checkout of kgplatform, run: pip install '.[{extra}]'"
        )


@dataclass(frozen=True)
class Problem:
    """Something wrong at one place in a user's file."""

    path: Path
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{place}: {self.message}"


class InputError(KgError):
    """A file cannot be read as it is. `problems` has every reason."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        lines = [str(problem) for problem in self.problems[:_PROBLEMS_SHOWN]]
        if len(self.problems) > _PROBLEMS_SHOWN:
            lines.append(f"... and {len(self.problems) - _PROBLEMS_SHOWN:,} more problems.")
        super().__init__("\n".join(lines))

    @classmethod
    def at(cls, path: Path, line: int | None, message: str) -> "InputError":
        return cls([Problem(path, line, message)])
