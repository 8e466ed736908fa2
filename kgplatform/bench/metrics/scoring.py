"""Scores one outcome against its case."""

from dataclasses import dataclass, replace

from kgplatform.bench.cases import T4, Case, Gold, Triple
from kgplatform.bench.metrics import measures
from kgplatform.bench.outcomes import Outcome

_DECLINED = ("not_found", "unsupported")
_CATEGORY_QUESTIONS = (T4, "category")


@dataclass(frozen=True)
class Scores:
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    hit_rate: float | None = None
    token_f1: float | None = None
    edge_f1: float | None = None
    exact_match: float | None = None
    count_proxy: float | None = None
    hub_node_recall: float | None = None
    boundary_completeness: float | None = None


@dataclass(frozen=True)
class Scored:
    case: Case
    outcome: Outcome
    scores: Scores

    @property
    def quality(self) -> float:
        """F1 over sets; for prose, which has no sets, token F1."""
        return (self.scores.token_f1 or 0.0) if self.scores.f1 is None else self.scores.f1

    @property
    def paper_f1(self) -> float:
        """The F1 in the paper's token metrics: token F1 where the case has words."""
        return self.quality if self.scores.token_f1 is None else self.scores.token_f1

    @property
    def grade(self) -> float | None:
        """The mean of the judge's grades for the answer, which leaves out that for the evidence."""
        grades = self.outcome.grades or {}
        return measures.mean(value for name, value in grades.items() if name != "context_utility")

    @property
    def tokens(self) -> int | None:
        return self.outcome.model_tokens or self.outcome.context_tokens

    @property
    def group(self) -> tuple[str, str]:
        return self.case.domain, self.case.group or self.case.id


def score(case: Case, outcome: Outcome) -> Scored:
    """Against whichever of the equally right answers suits the outcome best."""
    each = (Scored(case, outcome, _against(g, case, outcome)) for g in (case.gold, *case.tied))
    return max(each, key=lambda scored: (scored.quality, scored.paper_f1))


def _against(gold: Gold, case: Case, outcome: Outcome) -> Scores:
    answered = outcome.status == "answered"
    if gold.is_decline:
        return _right_or_wrong(outcome.status in _DECLINED)
    if gold.value is not None:
        return _of_value(gold.value, outcome.value if answered else None)
    scores = Scores() if outcome.nodes is None else _of_sets(gold, case, outcome)
    if gold.words is not None:
        token_f1 = measures.token_f1(outcome.text, gold.words) if answered else 0.0
        scores = replace(scores, token_f1=token_f1)
    return scores


def _right_or_wrong(right: bool) -> Scores:
    credit = float(right)
    return Scores(credit, credit, credit, credit, exact_match=credit)


def _of_value(gold: float, predicted: float | None) -> Scores:
    if isinstance(gold, bool):
        return _right_or_wrong(predicted is gold)
    if predicted is None or isinstance(predicted, bool):
        return replace(_right_or_wrong(False), count_proxy=0.0)
    proxy = measures.count_proxy(predicted, gold)
    return replace(_right_or_wrong(predicted == gold), count_proxy=proxy)


def _of_sets(gold: Gold, case: Case, outcome: Outcome) -> Scores:
    """Only what the gold speaks of is scored: edges that prove a set of nodes cost nothing."""

    def key(node_id: str) -> str:
        return outcome.names.get(node_id, node_id) if gold.by_name else node_id

    answered = outcome.status == "answered"
    nodes: list[str] = []
    edges: set[Triple] = set()
    if answered and gold.nodes is not None:
        nodes = [key(node_id) for node_id in outcome.nodes or ()]
    if answered and gold.edges is not None:
        edges = {(key(source), kind, key(target)) for source, kind, target in outcome.edges or ()}
    gold_nodes, gold_edges = set(gold.nodes or ()), set(gold.edges or ())
    # Declining is not a way to say that there are none.
    precision, recall, f1 = (
        measures.overlap({*nodes, *edges}, gold_nodes | gold_edges) if answered else (0.0, 0.0, 0.0)
    )
    in_order = measures.exact_match(nodes, gold.nodes or (), ordered=gold.ordered)
    is_category = case.category in _CATEGORY_QUESTIONS
    return Scores(
        precision,
        recall,
        f1,
        hit_rate=float(recall > 0),
        edge_f1=None if gold.edges is None else measures.edge_f1(edges, gold_edges) * answered,
        exact_match=in_order * (f1 == 1),
        hub_node_recall=measures.hub_node_recall(set(nodes), gold_nodes & set(outcome.hubs)),
        boundary_completeness=(
            measures.boundary_completeness(set(nodes), gold_nodes) if is_category else None
        ),
    )
