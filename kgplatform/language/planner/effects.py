"""What one modifier may do to its head: keep a set of nodes, test them, or rank them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from kgplatform.language.planner.atoms import EXTREMES
from kgplatform.language.planner.conditions import Condition, is_numeric
from kgplatform.language.planner.meanings import Meaning, Modifier
from kgplatform.language.planner.senses import Join, Senses
from kgplatform.plan import All, Anchor, Compare, Degree, Difference, Step, Top, Walk
from kgplatform.plan.evidence import Node
from kgplatform.plan.tree import Direction, NodeSet

_UNRESTRICTED = 1.0
_FELLOWSHIP = 0.3
_PLACING = ("IN", "ON", "AT", "FROM")
_IDLE = ("THE", "NOT", "BOTH", "AND", "OTHER", "POPULAR")


@dataclass(frozen=True)
class Effect:
    """What one modifier does: keep a set, apply tests, or rank. Edge tests await an edge."""

    cost: float
    nodes: NodeSet | None = None
    tests: tuple[Compare | Degree, ...] = ()
    rank: tuple[Step | str, bool] | None = None
    on_edge: Condition | None = None
    join: Join | None = None
    named: tuple[Node, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def is_any_at_all(self) -> bool:
        return any(isinstance(t, Degree) and (t.operator, t.value) == (">", 0) for t in self.tests)


def effects_of(
    head: Meaning, modifier: Modifier, senses: Senses, is_root: bool
) -> Iterator[Effect]:
    extremes = EXTREMES & set(modifier.marks)
    if not (modifier.verb or modifier.phrase):
        if modifier.first.condition and not extremes and not modifier.counted:
            yield from _conditions(head, modifier.first.condition, senses)
        return
    if modifier.fellow:
        yield from _like_a_fellow(head, modifier, senses)
        return
    anyone = [Meaning(0, label, All(label), modifier.first) for label in senses.vocabulary.labels]
    for other in modifier.phrase or anyone:
        if isinstance(other.nodes, Top) or (modifier.phrase and other.head.has("SAME")):
            continue  # "Wrote and directed the same film" is beyond a plan.
        if (extremes or modifier.counted) and (not other.is_bare or modifier.is_negated):
            continue
        taken = Effect(other.cost, named=other.named, notes=other.notes)
        is_idle = other.is_shaky or (other.is_bare and senses.is_role(other.head.word, other.label))
        if not (extremes or modifier.counted or is_idle) and _may_be_same(head, modifier, other):
            yield replace(taken, nodes=other.nodes)
            if not modifier.has("WITH", "HAVE", "IN"):
                continue
        if other.label == head.label and other.named and not (extremes or modifier.counted):
            for join in senses.fellows(head, modifier):
                nodes = _fellows(other, join, None, senses)
                yield replace(taken, cost=other.cost + join.cost, nodes=nodes, join=join)
        if (modifier.verb or head.head).has("CO") and modifier.phrase:
            continue
        for join in senses.joins(head, modifier, other):
            if _is_identity(head, modifier) and not (
                other.head.name and senses.is_membership(join)
            ):
                continue
            effect = replace(
                taken, cost=other.cost + join.cost, join=join, notes=other.notes + join.notes
            )
            if not _suits(other, join, senses):
                continue
            is_vague = not modifier.phrase or other.head.is_pronoun
            outward = _step(join, senses, None if is_vague else other.label, from_head=True)
            if extremes:
                yield replace(effect, rank=(outward, "LEAST" in extremes))
            elif modifier.counted and (quantity := modifier.counted.quantity):
                yield replace(effect, tests=(Degree(outward, quantity.operator, quantity.count),))
            elif not other.is_bare:
                label = head.label if _is_labelled(head, join, other, senses, is_root) else None
                inward = _step(join, senses, label, from_head=False)
                yield replace(effect, nodes=Walk(other.nodes, inward))
            elif _says_enough(modifier, other, join):
                tests = (Degree(outward, ">", 0),)
                yield replace(effect, cost=effect.cost + _UNRESTRICTED, tests=tests)


def _like_a_fellow(head: Meaning, modifier: Modifier, senses: Senses) -> Iterator[Effect]:
    for fellow, shared in product(modifier.fellow, modifier.phrase):
        if fellow.label != head.label or not shared.is_bare or modifier.marks or modifier.counted:
            continue
        for join in senses.joins(head, modifier, shared):
            if _suits(shared, join, senses):
                yield Effect(
                    fellow.cost + shared.cost + join.cost - _FELLOWSHIP,
                    _fellows(fellow, join, shared.label, senses),
                    join=join,
                    named=fellow.named,
                    notes=fellow.notes + shared.notes + join.notes,
                )


def _fellows(fellow: Meaning, join: Join, through: str | None, senses: Senses) -> NodeSet:
    assert not isinstance(fellow.nodes, Top)
    shared = Walk(fellow.nodes, _step(join, senses, through, from_head=True))
    return Difference(
        Walk(shared, _step(join, senses, fellow.label, from_head=False)), fellow.nodes
    )


def _is_identity(head: Meaning, modifier: Modifier) -> bool:
    """As in "which are X", but not "in which is X" or "which is X in"."""
    is_placed = any(tag in _PLACING for tag in (*head.head.gap, *modifier.first.after))
    last = [tag for tag in modifier.gap if tag not in _IDLE][-1:]
    return not modifier.verb and last == ["BE"] and not (is_placed and modifier.first.name)


def _may_be_same(head: Meaning, modifier: Modifier, other: Meaning) -> bool:
    """Whether the phrase may be more of the head's own kind: "of the X, which", "except Y"."""
    if modifier.verb or other.label != head.label or (other.is_bare and other.head.is_pronoun):
        return False
    last = [tag for tag in modifier.gap if tag not in _IDLE][-1:]
    is_fronted = modifier.is_left and head.head.has(",", ".")
    if isinstance(other.nodes, Anchor):
        return last == ["EXCEPT"]
    is_among = last == ["OF"] and head.head.is_pronoun and head.head.after[:1] == ["OF"]
    return is_fronted or is_among or last in (["EXCEPT"], ["BE"], ["AMONG"])


def _suits(other: Meaning, join: Join, senses: Senses) -> bool:
    """A guessed noun needs a verb, and "a director" on its own needs the edge that makes one."""
    word = other.head.word
    if word and other.is_bare and senses.is_role(word, other.label) and word.types:
        return join.pattern is not None and join.pattern.type in word.types
    return join.is_named or not other.is_shaky


def _says_enough(modifier: Modifier, other: Meaning, join: Join) -> bool:
    """A noun with nothing to narrow it must be plain, or any stray word could pass for one."""
    word = other.head.word
    last = other.head if modifier.phrase else modifier.verb
    if last and "THEY" in last.after:
        return False  # "Acted in a film with him".
    if not modifier.phrase:
        return join.cost < 1
    if modifier.is_joined and modifier.order == "verb last" and modifier.verb:
        return False  # "Actors, and the films that they acted in" asks for two things.
    is_joined = modifier.verb or modifier.is_negated or modifier.has("HAVE", "WITH", "IN")
    return bool(is_joined) and (word is None or word.cost < 1 or word.is_person)


def _is_labelled(head: Meaning, join: Join, other: Meaning, senses: Senses, is_root: bool) -> bool:
    """What X takes part in is everything that it does, of whatever label."""
    if not (is_root and head.head.is_pronoun and join.pattern):
        return True
    ends = [
        label
        for label in senses.vocabulary.labels
        for pattern, is_source in senses.between(label, other.label)
        if (pattern.type, is_source) == (join.pattern.type, join.head_is_source)
    ]
    return len(ends) == 1


def _step(join: Join, senses: Senses, label: str | None, *, from_head: bool) -> Step:
    if join.pattern is None:
        return Step(direction="any", label=label)
    direction: Direction = "out" if join.head_is_source == from_head else "in"
    direction = "any" if senses.is_symmetric(join.pattern) else direction
    return Step(join.pattern.type, direction, label=label)


def _conditions(head: Meaning, condition: Condition, senses: Senses) -> Iterator[Effect]:
    (label,) = (each for each in senses.vocabulary.schema.labels if each.name == head.label)
    for key in condition.keys.keys() & label.properties.keys():
        cost, kind = condition.keys[key], label.properties[key]
        if condition.is_extreme:
            if is_numeric(kind) or kind == "DATE":
                yield Effect(cost, rank=(key, key in condition.falling))
        elif tests := condition.tests(key, kind):
            yield Effect(cost, tests=tests)
    if condition.bounds:
        yield Effect(0.6, on_edge=condition)
