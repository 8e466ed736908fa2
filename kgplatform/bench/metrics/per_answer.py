"""Scores of one answer against its gold. A score is None where it does not apply."""

from typing import Any

from kgplatform.bench.cases import T4, Case, Gold, Triple
from kgplatform.bench.metrics.base import CaseResult
from kgplatform.bench.metrics.formulas import overlap, token_f1
from kgplatform.bench.metrics.statistics import mean
from kgplatform.bench.metrics.tables import comparable, same_table
from kgplatform.bench.outcomes import Outcome

# Questions of this many hops or more are reported together.
DEEPEST_HOP = 5


class ScoredAnswer(CaseResult):
    """An outcome beside one right answer to its case.

    `nodes` and `edges` are what was returned, as ids or names to match the gold. They are empty
    if the gold has none of their kind, so that edges which prove a set of nodes cost nothing.
    """

    def __init__(self, case: Case, outcome: Outcome, gold: Gold) -> None:
        hops = case.hop_depth
        depth = None if hops is None else str(hops) if hops < DEEPEST_HOP else f"{DEEPEST_HOP}+"
        super().__init__(retriever=outcome.retriever, case_id=case.id, repeat=outcome.repeat)
        self.group = case.domain, case.group or case.id
        self.parts = {"category": case.category, "style": case.style, "hop_depth": depth}
        self.parts |= {"domain": case.domain}
        self.case, self.outcome, self.gold = case, outcome, gold
        self.answered = outcome.status == "answered"
        expects_sets = gold.value is None and (gold.nodes is not None or gold.edges is not None)
        self.has_sets = expects_sets and outcome.nodes is not None
        self.nodes: list[str] = []
        self.edges: set[Triple] = set()
        if self.answered and gold.nodes is not None:
            self.nodes = list(map(self._key, outcome.nodes or ()))
        if self.answered and gold.edges is not None:
            self.edges = {(self._key(a), kind, self._key(b)) for a, kind, b in outcome.edges or ()}
        self.precision, self.recall, self.set_f1 = self._overlap()
        self.token_f1: float | None = None
        if expects_sets and gold.words is not None:
            self.token_f1 = token_f1(outcome.text, gold.words) if self.answered else 0.0

    @property
    def f1(self) -> float:
        """F1 over sets, or token F1 for recorded prose, which has no sets."""
        return (self.token_f1 or 0.0) if self.set_f1 is None else self.set_f1

    @property
    def paper_f1(self) -> float:
        """The F1 that the CKG paper's metrics use: token F1, where the case has words."""
        return self.f1 if self.token_f1 is None else self.token_f1

    @property
    def grade(self) -> float | None:
        """The judge's mean grade for the answer, without its grade for the evidence."""
        grades = self.outcome.grades or {}
        return mean(value for name, value in grades.items() if name != "context_utility")

    @property
    def tokens(self) -> int | None:
        return self.outcome.model_tokens or self.outcome.context_tokens

    def failures(self) -> dict[str, bool]:
        outcome = self.outcome
        return {"failed": outcome.status == "failed", "judge_failed": bool(outcome.judge_error)}

    def row(self) -> dict[str, Any]:
        return vars(self.case) | vars(self.outcome) | self.scores | {"grade": self.grade}

    def _key(self, node_id: str) -> str:
        return self.outcome.names.get(node_id, node_id) if self.gold.by_name else node_id

    def _overlap(self) -> tuple[float | None, float | None, float | None]:
        """Precision, recall and F1. A refusal, a value or a table gets no part credit."""
        gold, value = self.gold, self.outcome.value
        if gold.is_decline:
            is_right = self.outcome.status in ("not_found", "unsupported")
        elif gold.value is not None:
            is_same_kind = isinstance(value, bool) == isinstance(gold.value, bool)
            is_right = (
                self.answered and is_same_kind and comparable(value) == comparable(gold.value)
            )
        elif gold.rows is not None:
            rows = self.outcome.rows
            is_right = self.answered and rows is not None and same_table(rows, gold.rows)
        elif not self.has_sets:
            return None, None, None
        elif self.answered:
            return overlap({*self.nodes, *self.edges}, {*(gold.nodes or ()), *(gold.edges or ())})
        else:
            is_right = False  # Declining is not a way to say that there are none.
        return (1.0, 1.0, 1.0) if is_right else (0.0, 0.0, 0.0)


def has_verdict(verdict: str, answer: ScoredAnswer) -> float | None:
    """Whether the answer is "right", "wrong" or "declined". Recorded prose has no verdict."""
    if answer.outcome.nodes is None:
        return None
    # A count or a yes may come with the right nodes, but it does not name them.
    is_another_kind = (
        answer.has_sets and answer.outcome.value is not None and not answer.outcome.text
    )
    if exact_match(answer) and not is_another_kind:
        return float(verdict == "right")
    return float(verdict == ("wrong" if answer.answered else "declined"))


def hit_rate(answer: ScoredAnswer) -> float | None:
    """Whether any element of the gold was returned."""
    return None if answer.recall is None else float(answer.recall > 0)


def edge_f1(answer: ScoredAnswer) -> float | None:
    if not answer.has_sets or answer.gold.edges is None:
        return None
    return overlap(answer.edges, set(answer.gold.edges)).f1 if answer.answered else 0.0


def exact_match(answer: ScoredAnswer) -> float | None:
    """Whether the whole answer is right, with the nodes of a path in order."""
    gold = answer.gold
    if answer.has_sets and gold.ordered and answer.nodes != list(gold.nodes or ()):
        return 0.0
    return None if answer.set_f1 is None else float(answer.set_f1 == 1)


def count_proxy(answer: ScoredAnswer) -> float | None:
    """Partial credit for a count: the smaller of it and the right count, over the larger."""
    gold, value = answer.gold.value, answer.outcome.value
    if gold is None or isinstance(gold, bool):
        return None
    if not answer.answered or value is None or isinstance(value, bool | str):
        return 0.0
    smaller, larger = sorted([value, gold])
    return 1.0 if smaller == larger else max(smaller, 0) / larger if larger > 0 else 0.0


def hub_node_recall(answer: ScoredAnswer) -> float | None:
    """Recall on the gold's nodes that are hubs of their graph."""
    hubs = set(answer.gold.nodes or ()) & set(answer.outcome.hubs)
    return overlap(set(answer.nodes), hubs).recall if answer.has_sets and hubs else None


def boundary_completeness(answer: ScoredAnswer) -> float | None:
    """Recall on a question that asks for every member of a category."""
    if not answer.has_sets or answer.case.category not in (T4, "category"):
        return None
    return overlap(set(answer.nodes), set(answer.gold.nodes or ())).recall
