"""Logistic regression, for the rules that weigh a few features."""

from collections.abc import Mapping, Sequence

import numpy as np

_SHRINKAGE = 1.0
_ROUNDS = 25


def fitted(features: Sequence[Mapping[str, float]], right: Sequence[bool]) -> dict[str, float]:
    """A weight for each feature, by Newton's method. A feature that a case lacks counts as 0."""
    names = list(dict.fromkeys(name for each in features for name in each))
    inputs = np.array([[each.get(name, 0) for name in names] for each in features], float)
    weights = np.zeros(len(names))
    for _ in range(_ROUNDS):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * chances * (1 - chances) @ inputs + _SHRINKAGE * np.eye(len(names))
        weights += np.linalg.solve(curvature, inputs.T @ (right - chances) - _SHRINKAGE * weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))
