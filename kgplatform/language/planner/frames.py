"""Learns from example phrasings which way a question about a learning graph runs.

Phrases become tags, so a few hundred examples go a long way. Kernel logistic regression on the
tags' n-grams and ordered pairs fits in a fraction of a second, so no weights are kept.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from kgplatform.language.planner.course_tags import frame_tags, tagged
from kgplatform.language.planner.directions import vetoed
from kgplatform.language.planner.tokens import Sentence, choices, english

Example = tuple[list[str], str]

_SECTIONS = ("no_names", "one_name", "two_names")
_ROUNDS = 150
_RATE = 3.0
_DECAY = 0.002
_VETO = np.float32(30)
_PAIR_REACH = 6
_SLIGHT = {"WHAT", "ASK", "THINGS", "BE", "DO", "THAT", "I", ",", ".", "IN", "AT", "ON"}


class Classifier:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._frames = sorted({frame for _, frame in examples})
        rows = [_features(tags) for tags, _ in examples]
        self._columns = {key: i for i, key in enumerate({k: 0 for row in rows for k in row})}
        inputs = np.array([self._vector(row) for row in rows])
        wanted = np.array([[f == frame for f in self._frames] for _, frame in examples], np.float32)
        kernel = inputs @ inputs.T
        dual, speed = np.zeros_like(wanted), np.zeros_like(wanted)
        step = _RATE / kernel.sum(axis=1, keepdims=True)
        for _ in range(_ROUNDS):
            speed = 0.9 * speed + step * (wanted - _softmax(kernel @ dual) - _DECAY * dual)
            dual += speed
        self._weights = inputs.T @ dual

    def ranked(self, tags: Sequence[str]) -> list[tuple[float, str]]:
        """Each frame with its probability, the likeliest first."""
        endings = vetoed(tags)
        against = np.array([frame.endswith(endings) for frame in self._frames])
        chances = _softmax(self._vector(_features(tags)) @ self._weights - _VETO * against)
        return sorted(zip(chances.tolist(), self._frames, strict=True), reverse=True)

    def _vector(self, features: dict[str, float]) -> NDArray[np.float32]:
        vector = np.zeros(len(self._columns), np.float32)
        for key in features.keys() & self._columns.keys():
            vector[self._columns[key]] = features[key]
        return vector / (np.linalg.norm(vector) or np.float32(1))


@cache
def classifier(names: int) -> Classifier:
    return Classifier([example for line in examples(names) for example in line])


def examples(names: int) -> list[list[Example]]:
    """The examples for questions with this many names, grouped by the line that they come from."""
    return [
        [(frame_tags(_tags(phrasing)), frame) for phrasing in choices(line)]
        for frame, lines in english("course_frames")[_SECTIONS[names]].items()
        for line in lines.strip().splitlines()
    ]


def _tags(phrasing: str) -> list[str]:
    tokens = Sentence.of(f"so {phrasing}").tokens
    words = [token.text if token.text in ("A", "B") else token.word for token in tokens]
    return [item.tag for item in tagged(words)]


def _features(tags: Sequence[str]) -> dict[str, float]:
    """Each tag is marked with how many names come before it, since that gives the direction."""
    placed = [f"{tag}{sum(t in 'AB' for t in tags[:index])}" for index, tag in enumerate(tags)]
    weight = {each: 0.4 if each[:-1] in _SLIGHT else 1.0 for each in placed}
    features = weight | {tag: 0.4 if tag in _SLIGHT else 1.0 for tag in tags}
    features |= {f"^{first}": 1.0 for first in placed[:1]}
    for (i, first), (j, second) in combinations(enumerate(placed), 2):
        if j - i <= _PAIR_REACH:
            features[f"{first}<{second}"] = 0.6 * weight[first] * weight[second]
        if j - i == 1:
            features[f"{first[:-1]} {second[:-1]}"] = max(weight[first], weight[second])
    return features


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True), np.float32)
