"""What a page needs beside an answer: choices to offer, evidence to light, and its follow-up."""

from collections.abc import Sequence
from dataclasses import dataclass

from kgplatform.answer.answer import Answer
from kgplatform.answer.previous import Previous
from kgplatform.plan.evidence import Edge, Node
from kgplatform.plan.tree import Among, parts_of
from kgplatform.serve.choices import Choice, choices_for
from kgplatform.store.read.domain import Domain
from kgplatform.view.ways import with_every_way


@dataclass(frozen=True)
class AllEvidence:
    """Every way to the answer, where its own `edges` have one way to each node."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    truncated: bool


@dataclass(frozen=True)
class Extras:
    """`follows_up` says whether the answer is about the nodes in `previous`.

    `about` has the ids to send as `previous` next. A count has those of the nodes that it counted.
    """

    choices: list[Choice]
    evidence: AllEvidence
    follows_up: bool
    about: tuple[str, ...]


def extras_for(domain: Domain, answer: Answer, previous: Sequence[str]) -> Extras:
    lit = with_every_way(domain, answer.evidence)
    return Extras(
        choices_for(domain, answer) if answer.candidates else [],
        AllEvidence((*lit.nodes, *lit.supporting), lit.edges, lit.truncated),
        follows_up=any(_is_among(part, previous) for part in parts_of(answer.evidence.plan)),
        about=Previous.of(answer).ids,
    )


def _is_among(part: object, ids: Sequence[str]) -> bool:
    return isinstance(part, Among) and set(part.ids) == set(ids)
