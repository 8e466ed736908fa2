"""Chooses among alternatives, so that a student's goals cost the least.

The problem is NP-hard, so this is a search with a bound and a limit. A course with no alternatives
takes one step of it.
"""

import math
import statistics
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from kgplatform.core.requirements import (
    NOTHING,
    OneOf,
    Requirement,
    choices_in,
    named_in,
    replaced,
    required_by,
)
from kgplatform.course.course import reached
from kgplatform.course.position import Position

_MOST_STEPS = 3_000
# Of two plans with the same credits, the one with fewer concepts is cheaper.
_FOR_EACH_CONCEPT = 1e-4

Concepts = frozenset[str]


class Chosen(NamedTuple):
    """None of the `concepts` can be spared. Unless `is_cheapest`, others may cost less."""

    concepts: Concepts
    is_cheapest: bool


def cheapest(position: Position, goals: Iterable[str]) -> Chosen:
    search = _Search(position)
    wanted = search.with_required(frozenset(c for g in goals for c in named_in(position.lack(g))))
    best, least, stack, seen = wanted, math.inf, [wanted], set[Concepts]()
    while stack and (len(seen) < _MOST_STEPS or least == math.inf):
        if (taken := stack.pop()) in seen:
            continue
        seen.add(taken)
        choices = search.open_choices(taken)
        if search.cost(taken) + search.least_more(choices) >= least:
            continue
        if options := choices[0] if choices else search.ways_out(taken):
            stack += (taken | option for option in reversed(options))
        elif options is None:
            best, least = taken, search.cost(taken)
    return Chosen(search.pared(best, wanted), False) if stack else Chosen(best, True)


class _Search:
    def __init__(self, position: Position) -> None:
        self._position, self._course = position, position.course
        self._usual_credits = statistics.median(self._course.credits.values() or [0])
        self._required = cache(lambda concept: required_by(position.needs(concept).whole))
        self.with_required = cache(lambda concepts: frozenset(reached(concepts, self._required)))

    def cost(self, concepts: Collection[str]) -> float:
        credits = (self._course.credits.get(concept, self._usual_credits) for concept in concepts)
        return round(math.fsum(credits) + _FOR_EACH_CONCEPT * len(concepts), 9)

    def open_choices(self, taken: Concepts) -> list[list[Concepts]]:
        """For each choice that is not met, what each of its options adds, the cheapest first."""
        own = (self._position.needs(concept).whole for concept in self._course.in_order(taken))
        choices = dict.fromkeys(choice for each in own for choice in choices_in(each))
        left = (replaced(each, lambda c: NOTHING if c in taken else c) for each in choices)
        return [
            self._additions(each.parts if isinstance(each, OneOf) else (each,), taken)
            for each in left
            if each != NOTHING
        ]

    def least_more(self, choices: list[list[Concepts]]) -> float:
        """A floor under what is still to pay: choices that share no concept are paid separately."""
        total, counted = 0.0, set[str]()
        for options in choices:
            if counted.isdisjoint(touched := set[str]().union(*options)):
                total += self.cost(options[0])
                counted |= touched
        return total

    def ways_out(self, taken: Concepts) -> list[Concepts] | None:
        """None if all can be learned. Else some meet each other's choices in a circle."""
        stuck = self._course.in_order(taken - self._position.order(taken).learnable())
        others = (other for each in stuck for other in self._position.lacking(each))
        return self._additions([o for o in others if o not in taken], taken) if stuck else None

    def pared(self, taken: Concepts, wanted: Concepts) -> Concepts:
        for concept in sorted(self._course.in_order(taken - wanted), key=lambda c: -self.cost([c])):
            rest = self._position.order(taken - {concept}).learnable()
            taken = frozenset(rest) if wanted <= rest else taken
        return taken

    def _additions(self, options: Iterable[Requirement], taken: Concepts) -> list[Concepts]:
        starts = []
        for option in options:
            required = required_by(option)
            starts += [required] if required else [[concept] for concept in named_in(option)]
        found = {self.with_required(frozenset(start)) - taken for start in starts}
        places = self._course.position
        return sorted(
            found, key=lambda each: (self.cost(each), sorted(map(places.__getitem__, each)))
        )
