import pytest

from kgplatform.bench.cases import Case, Gold, spread
from kgplatform.bench.metrics.scoring import score
from kgplatform.bench.metrics.statistics import bootstrap_interval
from kgplatform.bench.outcomes import Outcome

AB, BC = ("a", "T", "b"), ("b", "T", "c")


def case(gold, **fields):
    return Case(**{"id": "1", "domain": "d", "question": "?", "category": "c", **fields}, gold=gold)


def scores(gold, *, tied=(), **returned):
    outcome = Outcome(
        **{"status": "answered", "text": "", "nodes": [], "edges": [], **returned},
        retriever="r",
        case="1",
    )
    return score(case(gold, tied=tied), outcome).scores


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
    assert scores(gold, tied=(other,), nodes=list("acd")).exact_match == 1
    assert scores(gold, tied=(other,), nodes=list("dca")).exact_match == 0


def test_a_limit_is_spread_over_the_categories():
    cases = [case(Gold(), id=str(i), category="rare" if i < 3 else "common") for i in range(100)]
    assert [each.category for each in spread(cases, 6, seed=1)] == ["rare"] * 3 + ["common"] * 3


def test_the_interval_matches_the_binomial_one_and_respects_groups():
    assert bootstrap_interval([[0.0], [1.0]] * 50) == pytest.approx((0.4, 0.6), abs=0.02)
    assert bootstrap_interval([[0.0] * 3, [1.0] * 3] * 50) == pytest.approx((0.4, 0.6), abs=0.02)
