"""Fits the rule that links a name by its meaning, on the other names for concepts in names/.

Usage: python -m training.naming DATA
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kgplatform.core.settings import DEFAULT_EMBEDDER
from kgplatform.formats.sources import find_sources
from kgplatform.language.linking.name_index import NameIndex
from kgplatform.language.linking.semantic import NEIGHBOURS, SURE, WEIGHTS, features
from kgplatform.language.logistic import probability
from kgplatform.models.embedder import embedder_named
from training.examples import other_names
from training.regression import fitted

_FOLDS = 5


class Nearest(NamedTuple):
    fold: int
    features: dict[str, float]
    is_right: bool


def fit_names(data: Path) -> Counter[bool]:
    """Writes the weights, and counts the right and wrong links on courses left out of the fit."""
    cases, linked = [each for each in _nearest(data) if each.features], Counter[bool]()

    def without(fold: int | None) -> dict[str, float]:
        kept = [each for each in cases if each.fold != fold]
        return fitted([each.features for each in kept], [each.is_right for each in kept])

    for fold in range(_FOLDS):
        weights, left_out = without(fold), (each for each in cases if each.fold == fold)
        linked.update(c.is_right for c in left_out if probability(c.features, weights) >= SURE)
    WEIGHTS.write_text(json.dumps(without(None), indent=1) + "\n", encoding="utf-8")
    return linked


def _nearest(data: Path) -> Iterator[Nearest]:
    """The nearest name to each text that its words alone do not link."""
    embed = embedder_named(DEFAULT_EMBEDDER).embed
    for number, (course, meant) in enumerate(other_names().items()):
        (source,) = find_sources([data / "ckg" / "domains" / course])
        names = list(dict.fromkeys(name for _, name, _, _ in source.read().graph.nodes))
        index = NameIndex((name, name) for name in names)
        texts = [
            text
            for text in meant
            if not index.alike(text) and all(g.is_narrower for g in index.fuzzy.guesses(text)[:1])
        ]
        for text, cosines in zip(texts, embed(texts) @ embed(names).T, strict=True):
            name, highest = names[cosines.argmax()], sorted(cosines.tolist(), reverse=True)
            found = features(text, name, highest[:NEIGHBOURS], index.fuzzy)
            yield Nearest(number % _FOLDS, found, name == meant[text])


if __name__ == "__main__":
    counts = fit_names(Path(sys.argv[1]))
    print(f"On courses left out of the fit: {counts[True]} right links, {counts[False]} wrong.")
