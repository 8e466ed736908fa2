"""Fills in what a question leaves unsaid: "binds A but not B", "wrote and directed A"."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from kgplatform.language.planner.meanings import Modifier

_Choice = tuple[float, Modifier | None]


def completed(modifiers: list[Modifier]) -> Iterator[tuple[float, list[Modifier]]]:
    """Each way to complete the modifiers, with its cost."""
    modifiers = _or_spread(_negation_spread(modifiers))
    each = [list(_choices(modifiers, place)) for place in range(len(modifiers))]
    for chosen in product(*each):
        kept = [modifier for _, modifier in chosen if modifier]
        lent = {modifier.verb for modifier in kept}
        if all(modifier.verb in lent for modifier in modifiers if modifier.verb):
            yield sum(cost + (m.cost if m else 0) for cost, m in chosen), kept


def _negation_spread(modifiers: list[Modifier]) -> list[Modifier]:
    """In "except A and B", B is excepted too."""
    spread = modifiers[:1]
    for modifier in modifiers[1:]:
        previous = spread[-1]
        is_listed = set(modifier.gap) <= {"AND", "THE", ","} and modifier.gap and not modifier.verb
        is_listed = is_listed and any(each.has("AND") for each in modifiers[len(spread) :])
        if is_listed and previous.is_negated and modifier.phrase and not previous.is_left:
            modifier = replace(modifier, marks=previous.marks, gap=(*previous.gap, "AND"))
        spread.append(modifier)
    return spread


def _or_spread(modifiers: list[Modifier]) -> list[Modifier]:
    """In "A, B or C", the comma is an "or"."""
    spread = list(modifiers)
    for place in range(len(spread) - 2, 0, -1):
        gap = spread[place].gap
        if "," in gap and not spread[place].is_joined and spread[place + 1].has("OR"):
            spread[place] = replace(spread[place], gap=(*gap, "OR"))
    return spread


def _choices(modifiers: list[Modifier], place: int) -> Iterator[_Choice]:
    modifier = modifiers[place]
    earlier, later = modifiers[:place][::-1], modifiers[place + 1 :]
    is_second = modifier.is_joined or modifier.is_negated or modifier.gap in ((",",), (",", "THE"))
    is_first = bool(later) and (later[0].is_joined or later[0].gap == (",",))
    if modifier.verb and not modifier.phrase:
        lenders = [m for m in (later[:1] if is_first else earlier if is_second else []) if m.phrase]
        if lenders and lenders[0].verb and not lenders[0].phrase[0].is_bare:
            lender = lenders[0]
            is_passive = modifier.is_passive or lender.is_passive
            yield 0.0, replace(modifier, phrase=lender.phrase, order=lender.order,
                               is_passive=is_passive)  # fmt: skip
        elif not modifier.has("THEY"):  # "A film that they also wrote" is beyond a plan.
            has_object = later and later[0].phrase and not (later[0].verb or is_first)
            if not has_object or modifier.is_left or modifier.marks:
                yield 0.5, modifier
            if modifier.is_left and not modifier.marks:
                yield 0.0, None  # It is lent to the names that follow: "borrowed books of A and B".
    elif modifier.phrase and not modifier.verb:
        lenders = [m for m in earlier if m.verb and m.phrase] if is_second else []
        lenders = lenders or [m for m in later if is_first and m.verb and m.order == "verb last"]
        lenders = lenders or [m for m in earlier if m.verb and m.is_left and not m.phrase]
        if not lenders:
            yield 0.0, modifier
            return
        lender = lenders[0]
        has_own_verb = modifier.has("HAVE", "BE", "EXCEPT") and modifier.first.after[:1] != ["DO"]
        has_own_verb &= not (modifier.has("BY") or modifier.first.has("THAT"))
        has_own_verb &= not any(lender is each for each in later)
        order = lender.order if lender.phrase else "verb last"
        borrowed = replace(
            modifier, verb=lender.verb, order=order, is_passive=lender.is_passive, is_borrowed=True
        )
        yield (0.8 if has_own_verb and lender.phrase else 0.0), borrowed
        yield (0.0 if has_own_verb else 0.8), modifier
    else:
        yield 0.0, modifier
