"""What comes of reading a question: plans to run, or the reason that there are none."""

from collections.abc import Iterable
from dataclasses import dataclass

from kgplatform.language.linking.linker import Link, Linker
from kgplatform.plan import Plan
from kgplatform.plan.evidence import Evidence


@dataclass(frozen=True)
class Understood:
    """`otherwise` is run if the plan finds nothing. `notes` say what was taken on trust.

    `rivals` fit the wording as well. There is an answer only if all agree, or all that find
    anything if they are `alike`: the same but for their relationship types.
    """

    plan: Plan
    notes: tuple[str, ...] = ()
    otherwise: Plan | None = None
    rivals: tuple["Understood", ...] = ()
    alike: bool = False


def unsupported(reason: str = "", nearest: Iterable[Plan] = ()) -> Evidence:
    note = f"That question was not understood{f': {reason}' if reason else ''}."
    readings = tuple(dict.fromkeys(map(str, nearest)))
    return Evidence(status="unsupported", note=note, candidates=readings)


def not_found(text: str, linker: Linker) -> Evidence:
    near = tuple(dict.fromkeys(name for name, _, _ in linker.nodes.near(text)))
    note = f"{linker.domain.name} has nothing called '{text}'."
    return Evidence(status="not_found", note=note, candidates=near)


def ambiguous(link: Link) -> Evidence:
    note = f"'{link.text}' {'could name' if link.how else 'names'} {len(link.nodes)} things here."
    return Evidence(status="ambiguous", note=note, candidates=link.choices)
