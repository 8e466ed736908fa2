"""Means, percentiles, bootstrap intervals and correlation."""

import statistics
from collections.abc import Iterable, Sequence

import numpy as np

_RESAMPLES = 2_000


def mean(values: Iterable[float | None]) -> float | None:
    """The mean of the values that were measured."""
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known else None


def p95(values: Iterable[float | None]) -> float | None:
    """The 95th percentile of the values that were measured."""
    known = sorted(value for value in values if value is not None)
    return known[int(0.95 * len(known))] if known else None


def bootstrap_interval(
    groups: Sequence[Sequence[float]], seed: int = 0
) -> tuple[float, float] | None:
    """A 95% interval for the mean. Groups are drawn whole, since their members are not independent.

    >>> bootstrap_interval([[1.0, 1.0], [1.0]])
    (1.0, 1.0)
    """
    if len(groups) < 2:
        return None
    sums, sizes = np.array([sum(g) for g in groups]), np.array([len(g) for g in groups])
    chance = np.random.default_rng(seed)
    draws = (chance.integers(len(groups), size=len(groups)) for _ in range(_RESAMPLES))
    low, high = np.percentile([sums[d].sum() / sizes[d].sum() for d in draws], [2.5, 97.5])
    return float(low), float(high)


def correlation(pairs: Sequence[tuple[float, float]]) -> float | None:
    """Pearson's r, given three or more pairs that vary.

    >>> correlation([(1, 6), (2, 4), (3, 2)]), correlation([(1, 1), (2, 1), (3, 1)])
    (-1.0, None)
    """
    xs, ys = [x for x, _ in pairs], [y for _, y in pairs]
    if len(pairs) < 3 or len(set(xs)) == 1 or len(set(ys)) == 1:
        return None
    return statistics.correlation(xs, ys)
