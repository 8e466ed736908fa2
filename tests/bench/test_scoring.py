from types import SimpleNamespace

import pytest

from kgplatform.bench.cases import Case, Gold, spread
from kgplatform.bench.metrics import METRICS, score
from kgplatform.bench.metrics.base import Sample
from kgplatform.bench.metrics.statistics import bootstrap_interval
from kgplatform.bench.outcomes import Outcome

AB, BC = ("a", "T", "b"), ("b", "T", "c")


def case(gold, **fields):
    return Case(**{"id": "1", "domain": "d", "question": "?", "category": "c", **fields}, gold=gold)


def answer(gold, about=None, **returned):
    defaults = {"retriever": "r", "status": "answered", "text": "", "nodes": [], "edges": []}
    return score(case(gold, **about or {}), Outcome(**defaults | returned, case="1"))


def scores(gold, about=None, **returned):
    return SimpleNamespace(**answer(gold, about, **returned).scores)


def worth(f1, about=None, **returned):
    """An answer whose F1 is 0, 0.5 or 1."""
    nodes = {0: "x", 0.5: "ax", 1: "ab"}[f1]
    return answer(Gold(nodes=("a", "b")), about, nodes=list(nodes), **returned)


def metric(name, answers, **others):
    return METRICS[name].value(name, Sample("r", answers, {**others, "r": answers}, {}))


@pytest.mark.parametrize(
    ("gold", "returned", "expected"),
    [
        (Gold(nodes=("a", "b")), {"nodes": ["a"], "edges": [AB]}, (1, 0.5, 2 / 3, 1)),
        (Gold(edges=(AB,)), {"nodes": ["x"], "edges": [AB, BC]}, (0.5, 1, 2 / 3, 1)),
        (Gold(edges=(AB,)), {"edges": [AB[::-1]]}, (0, 0, 0, 0)),
        (Gold(nodes=("b",), edges=(AB,)), {"nodes": ["b"]}, (1, 0.5, 2 / 3, 1)),
        (Gold(nodes=("A",), by_name=True), {"nodes": ["a"], "names": {"a": "A"}}, (1, 1, 1, 1)),
        (Gold(nodes=()), {}, (1, 1, 1, 1)),
        (Gold(nodes=()), {"status": "unsupported"}, (0, 0, 0, 0)),
        (Gold(nodes=("a",)), {"status": "failed", "nodes": ["a"]}, (0, 0, 0, 0)),
        (Gold(), {"status": "not_found"}, (1, 1, 1, 1)),
        (Gold(), {"status": "failed"}, (0, 0, 0, 0)),
        (Gold(), {"nodes": ["a"]}, (0, 0, 0, 0)),
        (Gold(value=0), {"value": 0}, (1, 1, 1, 1)),
        (Gold(value=1), {"value": True}, (0, 0, 0, 0)),
        (Gold(value=False), {"value": False}, (1, 1, 1, 1)),
        (Gold(value=False), {}, (0, 0, 0, 0)),
    ],
)
def test_precision_recall_f1_and_hit(gold, returned, expected):
    result = scores(gold, **returned)
    assert (result.precision, result.recall, result.f1, result.hit_rate) == pytest.approx(expected)


def test_a_near_count_is_wrong_with_its_proxy_credit_apart():
    result = scores(Gold(value=10), value=8)
    assert (result.f1, result.count_proxy) == (0, 0.8)


def test_any_tied_path_is_right_but_only_in_order():
    gold, other = (Gold(nodes=tuple(path), ordered=True) for path in ("abd", "acd"))
    assert scores(gold, {"tied": (other,)}, nodes=list("acd")).exact_match == 1
    assert scores(gold, {"tied": (other,)}, nodes=list("dca")).exact_match == 0


def test_a_limit_is_spread_over_the_categories():
    cases = [case(Gold(), id=str(i), category="rare" if i < 3 else "common") for i in range(100)]
    assert [each.category for each in spread(cases, 6, seed=1)] == ["rare"] * 3 + ["common"] * 3


def test_the_interval_matches_the_binomial_one_and_respects_groups():
    assert bootstrap_interval([[0.0], [1.0]] * 50) == pytest.approx((0.4, 0.6), abs=0.02)
    assert bootstrap_interval([[0.0] * 3, [1.0] * 3] * 50) == pytest.approx((0.4, 0.6), abs=0.02)


@pytest.mark.parametrize(("value", "gold", "credit"), [(8, 10, 0.8), (20, 10, 0.5), (0, 0, 1)])
def test_the_count_proxy_is_the_smaller_over_the_larger(value, gold, credit):
    assert scores(Gold(value=gold), value=value).count_proxy == credit


def test_edge_f1_minds_direction_and_exact_match_minds_order_only_in_a_path():
    assert scores(Gold(edges=(AB, BC[::-1])), edges=[AB, BC]).edge_f1 == 0.5
    assert scores(Gold(nodes=("b", "a")), nodes=["a", "b"]).exact_match == 1
    assert scores(Gold(nodes=("b", "a"), ordered=True), nodes=["a", "b"]).exact_match == 0


def test_recall_on_hubs_and_on_a_category():
    gold = Gold(nodes=tuple("abcd"))
    assert scores(gold, nodes=["a", "x"], hubs=["a", "b"]).hub_node_recall == 0.5
    assert scores(gold, nodes=["a"]).hub_node_recall is None
    assert scores(gold, {"category": "category"}, nodes=list("abcx")).boundary_completeness == 0.75


@pytest.mark.parametrize(
    ("name", "answers", "expected"),
    [
        ("reasoning_density", [worth(0.5, model_tokens=250)], 0.002),
        ("reasoning_density", [worth(0.5)], None),
        ("context_utilization", [worth(1, relevant_tokens=10, retrieved_tokens=40)], 0.25),
        ("context_utilization", [worth(1, relevant_tokens=0, retrieved_tokens=0)], None),
        ("cost_per_correct_answer", [worth(0.5, model_tokens=9, cost_usd=0.01)], 0.02),
        ("cost_per_correct_answer", [worth(0, model_tokens=9, cost_usd=0.01)], None),
        ("relationship_precision", [worth(1, real_edges=3, edges=[AB] * 4)], 0.75),
        ("relationship_precision", [worth(1, real_edges=0)], None),
        ("hallucination_rate", [worth(1, unknown_nodes=n) for n in (0, 0, 0, 7)], 0.25),
        ("hallucination_rate", [worth(1)], None),
    ],
)
def test_a_metric_and_when_it_is_not_measured(name, answers, expected):
    assert metric(name, answers) == expected


def test_the_deepest_hop_stands_for_all_beyond_it():
    answers = [worth(f1, {"hop_depth": n}) for n, f1 in [(1, 1), (1, 0), (5, 1), (9, 0.5)]]
    found = [metric(f"f1_at_hop_{depth}", answers) for depth in range(1, 6)]
    assert found == [0.5, None, None, None, 0.75]


def test_token_budgets():
    def spending(*pairs):
        return [worth(f1, model_tokens=tokens) for tokens, f1 in pairs]

    assert metric("f1_within_500_tokens", spending((100, 1), (500, 0.5), (501, 0))) == 0.75
    assert metric("f1_within_500_tokens", spending((501, 1))) is None
    ours, ckg = spending((100, 0), (900, 1), (2000, 1)), spending(*[(9, 1)] * 3, *[(9, 0)] * 2)
    assert metric("token_breakeven", ours, ckg=ckg) == 2000
    assert metric("token_breakeven", spending((9, 0)), ckg=spending((9, 1))) is None


def test_stability_is_the_variance_among_the_wordings_of_a_question():
    groups = {"a": [1, 0], "b": [1, 1], "c": [0.5]}
    answers = [worth(f1, {"group": name}) for name, each in groups.items() for f1 in each]
    assert metric("paraphrase_stability", answers) == 0.125
    assert metric("paraphrase_stability", [worth(1)]) is None
