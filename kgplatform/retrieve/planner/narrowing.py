"""Applies a head's modifiers to it, and so builds the plan."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from heapq import nsmallest
from itertools import product

from kgplatform.evidence import Node
from kgplatform.plan import (
    All,
    Anchor,
    Compare,
    Degree,
    Difference,
    Direction,
    Filter,
    Intersection,
    NodeSet,
    Step,
    Top,
    Union,
    Walk,
)
from kgplatform.retrieve.planner.atoms import EXTREMES
from kgplatform.retrieve.planner.conditions import Condition, is_numeric
from kgplatform.retrieve.planner.meanings import Meaning, Modifier
from kgplatform.retrieve.planner.senses import Join, Senses

_OPTIONS = 3
_UNRESTRICTED = 1.0
_FELLOWSHIP = 0.3
_UNUSED_ROLE = 0.6
_IDLE = ("THE", "NOT", "BOTH", "AND", "OTHER", "POPULAR")


@dataclass(frozen=True)
class _Effect:
    """What one modifier does: keep a set, apply tests, or rank. Edge tests await an edge."""

    cost: float
    nodes: NodeSet | None = None
    tests: tuple[Compare | Degree, ...] = ()
    rank: tuple[Step | str, bool] | None = None
    on_edge: Condition | None = None
    join: Join | None = None
    named: tuple[Node, ...] = ()
    notes: tuple[str, ...] = ()


def narrowed(
    heads: Sequence[Meaning], modifiers: list[Modifier], senses: Senses, is_root: bool, k: int
) -> Iterator[Meaning]:
    if any(len(set(m.marks) - EXTREMES) > 1 or m.marks.count("NOT") > 1 for m in modifiers):
        return
    for head in heads:
        options = []
        for modifier in modifiers:
            senses.effort.spend()
            effects = _effects(head, modifier, senses, is_root)
            options.append(nsmallest(_OPTIONS, effects, key=lambda effect: effect.cost))
            if not options[-1]:
                break
        for chosen in product(*options):
            senses.effort.spend()
            pairs = _with_edge_tests(list(zip(modifiers, chosen, strict=True)))
            meaning = None if pairs is None else _combined(head, pairs, senses, k, is_root)
            if meaning and (is_root or not isinstance(meaning.nodes, Top)):
                yield meaning


def _effects(head: Meaning, modifier: Modifier, senses: Senses, is_root: bool) -> Iterator[_Effect]:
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
        if isinstance(other.nodes, Top):
            continue
        if (extremes or modifier.counted) and (not other.is_bare or modifier.is_negated):
            continue
        taken = _Effect(other.cost, named=other.named, notes=other.notes)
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
        if not modifier.verb and [tag for tag in modifier.gap if tag not in _IDLE][-1:] == ["BE"]:
            continue
        for join in senses.joins(head, modifier, other):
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


def _like_a_fellow(head: Meaning, modifier: Modifier, senses: Senses) -> Iterator[_Effect]:
    for fellow, shared in product(modifier.fellow, modifier.phrase):
        if fellow.label != head.label or not shared.is_bare or modifier.marks or modifier.counted:
            continue
        for join in senses.joins(head, modifier, shared):
            if _suits(shared, join, senses):
                yield _Effect(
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
    if not modifier.phrase:
        return join.cost < 1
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


def _conditions(head: Meaning, condition: Condition, senses: Senses) -> Iterator[_Effect]:
    (label,) = (each for each in senses.vocabulary.schema.labels if each.name == head.label)
    for key in condition.keys.keys() & label.properties.keys():
        cost, kind = condition.keys[key], label.properties[key]
        if condition.is_extreme:
            if is_numeric(kind) or kind == "DATE":
                yield _Effect(cost, rank=(key, key in condition.falling))
        elif tests := condition.tests(key, kind):
            yield _Effect(cost, tests=tests)
    if condition.bounds:
        yield _Effect(0.6, on_edge=condition)


_Pairs = list[tuple[Modifier, _Effect]]


def _with_edge_tests(pairs: _Pairs) -> _Pairs | None:
    """Moves "with a rating above 80" onto the edge of the modifier before it."""
    done: _Pairs = []
    for modifier, effect in pairs:
        if effect.on_edge is None:
            done.append((modifier, effect))
            continue
        owner, edge = done.pop() if done else (modifier, effect)
        properties = edge.join.pattern.properties if edge.join and edge.join.pattern else {}
        keys = effect.on_edge.keys.keys() & properties.keys()
        tests = [effect.on_edge.tests(key, properties[key]) for key in keys]
        if len(tests) != 1 or not tests[0] or modifier.is_negated or modifier.has("OR"):
            return None
        cost = edge.cost + effect.cost
        match edge.nodes, edge.tests:
            case Walk(start, step), _:
                edge = replace(edge, nodes=Walk(start, replace(step, where=tests[0])))
            case _, (Degree(step, operator, count),):
                edge = replace(
                    edge, tests=(Degree(replace(step, where=tests[0]), operator, count),)
                )
            case _:
                return None
        done.append((owner, replace(edge, cost=cost)))
    return done


def _combined(
    head: Meaning, pairs: _Pairs, senses: Senses, k: int, is_root: bool
) -> Meaning | None:
    everyone = All(head.label)
    groups: list[tuple[bool, list[_Effect]]] = []
    for modifier, effect in pairs:
        if modifier.has("OR"):
            if not groups or modifier.is_negated or effect.rank or groups[-1][1][0].rank:
                return None
            groups[-1][1].append(effect)
        else:
            groups.append((modifier.is_negated, [effect]))
    if _is_padded(head, pairs):
        return None
    kept: list[NodeSet] = []
    dropped: list[NodeSet] = []
    tests: list[Compare | Degree] = []
    ranks = [effect.rank for _, effect in pairs if effect.rank]
    for is_negated, effects in groups:
        sets = [e.nodes or _filtered(everyone, e.tests) for e in effects if not e.rank]
        if len(effects) == 1 and not is_negated and not effects[0].nodes:
            tests += effects[0].tests
        elif sets:
            (dropped if is_negated else kept).append(reduce(Union, sets))
        else:
            return None
    cost = head.cost + sum(effect.cost for _, effect in pairs)
    is_shaky = head.is_shaky and not any(e.join and e.join.is_named for _, e in pairs)
    if is_shaky and (is_root or pairs):
        return None
    if senses.is_role(word := head.head.word, head.label) and word and (pairs or is_root):
        role = _role(head, pairs, senses)
        if role is None:
            return None
        tests += role
        cost += _UNUSED_ROLE * len(role)
    kept = sorted({each for each in kept if each != everyone}, key=str)
    kept = [head.nodes, *kept] if isinstance(head.nodes, Anchor) else kept or [everyone]
    named = head.named + tuple(node for _, effect in pairs for node in effect.named)
    if _wants_others(head, pairs):
        own = (Anchor(n.id, n.name) for n in named if n.type == head.label)
        dropped += own
    gone = {each.second for each in kept if isinstance(each, Difference)}
    dropped = [each for each in dict.fromkeys(dropped) if each not in gone]
    nodes = reduce(Difference, dropped, _filtered(reduce(Intersection, kept), tests))
    notes = head.notes + tuple(note for _, effect in pairs for note in effect.notes)
    if len(ranks) > 1:
        return None
    ranked = Top(nodes, ranks[0][0], k, lowest=ranks[0][1]) if ranks else nodes
    return Meaning(cost, head.label, ranked, head.head, named, notes, is_shaky)


def _is_padded(head: Meaning, pairs: _Pairs) -> bool:
    """A verb with no object, beside a name, has most likely been cut off from that name."""
    has_name = any(effect.named for _, effect in pairs) and not head.named
    return has_name and any(
        m.verb and not (m.phrase or m.marks or m.counted or m.is_joined) for m, _ in pairs
    )


def _role(head: Meaning, pairs: _Pairs, senses: Senses) -> list[Degree] | None:
    """A director who is not said to have directed anything here must still have directed."""
    word = head.head.word
    assert word is not None
    joins = [(m, e.join) for m, e in pairs if e.join and e.join.pattern and not m.is_negated]
    for modifier, join in joins:
        is_own = join.pattern and join.pattern.type in word.types
        if is_own or (not modifier.verb and join.notes and not word.types):
            return []
    plainest = [name for name, cost in word.types.items() if cost == word.cost < 1]
    if len(plainest) != 1 or any(not modifier.verb for modifier, _ in joins):
        return None
    is_source = senses.vocabulary.verbs[plainest[0]].source_is_agent != (
        plainest[0] in word.converse
    )
    return [Degree(Step(plainest[0], "out" if is_source else "in"), ">", 0)]


def _wants_others(head: Meaning, pairs: _Pairs) -> bool:
    """Other films than X's, or those that share an actor with X, do not include X."""
    shares = len(pairs) == 1 and pairs[0][0].has("SHARED")
    is_other = head.head.has("OTHER") or (head.head.after[:1] == ["OTHER"] and head.head.is_pronoun)
    return (shares or is_other) and not isinstance(head.nodes, Anchor)


def _filtered(nodes: NodeSet, tests: Sequence[Compare | Degree]) -> NodeSet:
    for test in tests:
        nodes = Filter(nodes, test)
    return nodes
