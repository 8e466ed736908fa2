"""What a concept requires, such as "(A or B) and C", and how a graph's edges hold that."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from string import ascii_lowercase
from typing import TypeAlias

_PLACE = re.compile(r"\d+[a-z]+(\.\d+[a-z]+){0,20}")


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Requirement", ...]


@dataclass(frozen=True)
class OneOf:
    parts: tuple["Requirement", ...]


# A string is a concept's id.
Requirement: TypeAlias = str | AllOf | OneOf
NOTHING = AllOf(())


def all_of(parts: Iterable[Requirement]) -> Requirement:
    flat = tuple(dict.fromkeys(each for part in parts for each in terms(part)))
    return flat[0] if len(flat) == 1 else AllOf(flat)


def one_of(parts: Iterable[Requirement]) -> Requirement:
    nested = (part.parts if isinstance(part, OneOf) else (part,) for part in parts)
    flat = tuple(dict.fromkeys(each for part in nested for each in part))
    return NOTHING if NOTHING in flat else flat[0] if len(flat) == 1 else OneOf(flat)


def terms(requirement: Requirement) -> tuple[Requirement, ...]:
    """The parts that must all be met."""
    return requirement.parts if isinstance(requirement, AllOf) else (requirement,)


def choices_in(requirement: Requirement) -> list[OneOf]:
    return [part for part in terms(requirement) if isinstance(part, OneOf)]


def is_met(requirement: Requirement, has: Callable[[str], bool]) -> bool:
    if isinstance(requirement, str):
        return has(requirement)
    is_enough = isinstance(requirement, OneOf)
    for part in requirement.parts:  # A class's report runs this a million times.
        if (has(part) if isinstance(part, str) else is_met(part, has)) == is_enough:
            return is_enough
    return not is_enough


def named_in(requirement: Requirement) -> list[str]:
    if isinstance(requirement, str):
        return [requirement]
    return list(dict.fromkeys(each for part in requirement.parts for each in named_in(part)))


def required_by(requirement: Requirement) -> list[str]:
    """The concepts that it cannot be met without."""
    named = named_in(requirement)
    if not choices_in(requirement):
        return named
    return [each for each in named if not is_met(requirement, each.__ne__)]


def replaced(requirement: Requirement, by: Callable[[str], Requirement]) -> Requirement:
    """Put something in the place of each concept, and simplify. NOTHING stands for one that is met.

    >>> replaced(AllOf((OneOf(("A", "B")), "C")), lambda c: NOTHING if c == "B" else c)
    'C'
    """
    if isinstance(requirement, str):
        return by(requirement)
    join = all_of if isinstance(requirement, AllOf) else one_of
    return join(replaced(part, by) for part in requirement.parts)


def ordered(requirement: Requirement, name: Callable[[str], str]) -> Requirement:
    """The same, with its parts in the order of their names, so that equal ones compare equal."""
    if isinstance(requirement, str):
        return requirement
    parts = (ordered(part, name) for part in requirement.parts)
    return type(requirement)(tuple(sorted(parts, key=lambda part: worded(part, name))))


def worded(requirement: Requirement, name: Callable[[str], str] = str) -> str:
    """
    >>> worded(AllOf((OneOf(("A", "B")), "C")))
    '(A or B) and C'
    """
    if isinstance(requirement, str):
        return name(requirement)
    return (" and " if isinstance(requirement, AllOf) else " or ").join(
        name(part) if isinstance(part, str) else f"({worded(part, name)})"
        for part in requirement.parts
    )


def places(requirement: Requirement, name: Callable[[str], str]) -> dict[str, str]:
    """Each concept with the `alternative` of its edge, which is empty outside any choice.

    "2b" is option b of the second choice, and "2b.1a" an option of a choice within that.

    >>> places(AllOf(("C", OneOf(("B", AllOf(("A", "D")))))), str)
    {'C': '', 'A': '1a', 'D': '1a', 'B': '1b'}
    """
    plain = [part for part in terms(requirement) if isinstance(part, str)]
    rest = replaced(requirement, lambda concept: NOTHING if concept in plain else concept)
    found = defaultdict(list)
    for concept, place in _placed(ordered(rest, name), ()):
        found[concept].append(".".join(place))
    return dict.fromkeys(plain, "") | {concept: " ".join(each) for concept, each in found.items()}


def _placed(
    requirement: Requirement, within: tuple[str, ...]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    yield from ((part, within) for part in terms(requirement) if isinstance(part, str))
    for number, choice in enumerate(choices_in(requirement), start=1):
        for index, option in enumerate(choice.parts):
            turns, letter = divmod(index, len(ascii_lowercase))
            yield from _placed(option, (*within, f"{number}{'z' * turns}{ascii_lowercase[letter]}"))


def from_places(edges: Iterable[tuple[str, object]]) -> Requirement:
    """Undo `places`. An edge with any other value as its `alternative` is simply required."""
    placed: list[tuple[str, list[str]]] = []
    for concept, value in edges:
        placed += [(concept, mark.split(".")) for mark in marks_of(value)] or [(concept, [])]
    return _gathered(placed)


def marks_of(alternative: object) -> list[str]:
    marks = alternative.split() if isinstance(alternative, str) else []
    return marks if all(map(_PLACE.fullmatch, marks)) else []


def _gathered(placed: list[tuple[str, list[str]]]) -> Requirement:
    choices: dict[str, dict[str, list[tuple[str, list[str]]]]] = defaultdict(dict)
    for concept, (option, *rest) in (each for each in placed if each[1]):
        choices[option.rstrip(ascii_lowercase)].setdefault(option, []).append((concept, rest))
    plain = (concept for concept, place in placed if not place)
    return all_of([*(one_of(map(_gathered, each.values())) for each in choices.values()), *plain])
