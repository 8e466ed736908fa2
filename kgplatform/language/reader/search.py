"""Finds the likeliest sketches of a question."""

import heapq
from itertools import count
from typing import Any, NamedTuple

from kgplatform.language.reader.grammar import Grammar, Options
from kgplatform.language.reader.lexicon import Array
from kgplatform.language.reader.links import Linked
from kgplatform.language.reader.network import Network, Progress
from kgplatform.language.reader.sketch import Sketch

_MOST_ATTEMPTS = 10
_LEAST_CHANCE = 0.01


class Found(NamedTuple):
    """`used` is 1 for each word that the sketch accounts for."""

    chance: float
    sketch: Sketch
    used: Array


def likeliest(linked: Linked, network: Network) -> list[Found]:
    """Sketches with their probabilities, best first.

    Each attempt takes the likeliest option at every decision. The next starts from the likeliest
    option that any attempt has passed over.
    """
    options, encoded, ties = Options(linked), network.encode(linked), count()
    passed_over: list[tuple[float, int, list[Any], Progress]] = []
    found = []

    def attempt(chance: float, choices: list[Any], progress: Progress) -> None:
        deciding = Grammar(options).sketch()
        try:
            decision = next(deciding)
            for choice in choices:
                decision = deciding.send(choice)
            while decision.options and chance >= _LEAST_CHANCE / 10:
                best = decision.options[0]
                if len(decision.options) > 1:
                    chances, progress = network.score(encoded, progress, decision)
                    best = decision.options[chances.argmax()]
                    for option, share in zip(decision.options, chance * chances, strict=True):
                        if share >= _LEAST_CHANCE and option is not best:
                            later = progress.after(decision, option, linked)
                            entry = (-share, next(ties), [*choices, option.value], later)
                            heapq.heappush(passed_over, entry)
                    chance, progress = (
                        chance * chances.max(),
                        progress.after(decision, best, linked),
                    )
                choices = [*choices, best.value]
                decision = deciding.send(best.value)
        except StopIteration as end:
            used = progress.used[1 : 1 + len(linked.question.words)].copy()
            used[[place for span in end.value.spans() for place in span.places]] = 1
            found.append(Found(float(chance), end.value, used))

    attempt(1.0, [], Progress.start(linked))
    for _ in range(_MOST_ATTEMPTS - 1):
        if passed_over:
            negated, _, choices, progress = heapq.heappop(passed_over)
            attempt(-negated, choices, progress)
    return sorted(found, key=lambda each: -each.chance)
