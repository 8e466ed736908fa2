"""What comes of reading a question: a plan to run, or the reason that there is none."""

from collections.abc import Iterable
from dataclasses import dataclass

from kgplatform.language.linking.linker import Link, Linker
from kgplatform.plan import Plan
from kgplatform.plan.evidence import Evidence


@dataclass(frozen=True)
class Understood:
    """`otherwise` is run if the plan finds nothing. `notes` say what was taken on trust."""

    plan: Plan
    notes: tuple[str, ...] = ()
    otherwise: Plan | None = None


def unsupported(reason: str = "", nearest: Iterable[str] = ()) -> Evidence:
    note = f"That question was not understood{f': {reason}' if reason else ''}."
    return Evidence(status="unsupported", note=note, candidates=tuple(nearest))


def not_found(text: str, linker: Linker) -> Evidence:
    near = tuple(dict.fromkeys(name for name, _, _ in linker.nodes.near(text)))
    note = f"{linker.domain.name} has nothing called '{text}'."
    return Evidence(status="not_found", note=note, candidates=near, unclear=text)


def ambiguous(link: Link) -> Evidence:
    note = f"'{link.text}' {'could name' if link.how else 'names'} {len(link.nodes)} things here."
    return Evidence(status="ambiguous", note=note, candidates=link.choices, unclear=link.text)
