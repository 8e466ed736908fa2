"""The retrievers by name."""

from collections.abc import Callable
from typing import TypeAlias

from kgplatform.errors import UsageError
from kgplatform.evidence import Evidence
from kgplatform.retrieve import ckg, random_baseline
from kgplatform.retrieve.context import Context

Retriever: TypeAlias = Callable[[str, Context], Evidence]

AUTO = "auto"
RETRIEVERS: dict[str, Retriever] = {
    "ckg": ckg.retrieve,
    "random": random_baseline.retrieve,
}


def resolve(name: str) -> str:
    """The name of the retriever that runs when `name` is asked for."""
    if name != AUTO and name not in RETRIEVERS:
        choices = ", ".join([AUTO, *RETRIEVERS])
        raise UsageError(f"There is no retriever '{name}'. Choose from: {choices}.")
    return "ckg" if name == AUTO else name
