"""Weighs a few features, as logistic regression does. training/regression.py fits the weights."""

import math
from collections.abc import Mapping


def probability(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(weights[name] * value for name, value in features.items())))
