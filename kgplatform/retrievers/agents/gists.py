"""What an agent's plan does, in the terms in which it is checked against the question."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass

from kgplatform import plan
from kgplatform.plan.evidence import Evidence
from kgplatform.plan.table import is_node
from kgplatform.plan.tree import NodeSet, label_of
from kgplatform.retrievers.oversights import EDGES, Gist


def gist_of(answer: Evidence, searched: str) -> Gist:
    """`searched` is what the agent sought on its way."""
    parts = list(_parts(answer.plan))
    words = [str(part) for part in parts if not is_dataclass(part)]
    return Gist(
        " ".join([*words, searched]),
        negates=any(map(_negates, parts)),
        spares_one=any(isinstance(part, plan.Difference) for part in parts),
        ranks=any(map(_ranks, parts)),
        compares=any(map(_compares, parts)),
        gives="" if isinstance(answer.value, bool) else _gives(answer.plan and answer.plan.select),
    )


def _negates(part: object) -> bool:
    """Leaving out one node or a missing value is none, since a question may only imply that."""
    match part:
        case plan.Difference(_, left_out):
            return not isinstance(left_out, plan.Anchor)
        case plan.Edges(except_types=left_out_types):
            return bool(left_out_types)
        case plan.Without(where=[plan.Condition(operator="MISSING")]):
            return False
    return isinstance(part, plan.Without) or part == "<>"


def _compares(part: object) -> bool:
    match part:
        case plan.Compare(_, operator, value) | plan.Condition(_, operator, value):
            return operator in ("<", "<=", ">", ">=", "MISSING") or value in (0, "no", "No", "N")
    return False


def _ranks(part: object) -> bool:
    match part:
        case plan.Table(limit=int()) | plan.Aggregate("min" | "max") | plan.Path():
            return True
    return False


def _gives(select: object) -> str:
    if isinstance(select, plan.Table) and len(select.columns) == 1 and is_node(select.columns[0]):
        select = select.source
    if isinstance(select, NodeSet):
        return label_of(select) or ""
    return EDGES if isinstance(select, plan.Edges) else ""


def _parts(whole: object) -> Iterator[object]:
    """A plan, and every node and value in it."""
    if is_dataclass(whole):
        yield whole
        yield from _parts(tuple(getattr(whole, each.name) for each in fields(whole)))
    elif isinstance(whole, tuple):
        for each in whole:
            yield from _parts(each)
    elif whole is not None:
        yield whole
