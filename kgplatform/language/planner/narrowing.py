"""Applies a head's modifiers to it, and so builds the plan."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from heapq import nsmallest
from itertools import product

from kgplatform.language.planner.atoms import EXTREMES
from kgplatform.language.planner.effects import Effect, effects_of
from kgplatform.language.planner.meanings import Meaning, Modifier
from kgplatform.language.planner.senses import Senses
from kgplatform.plan import (
    All,
    Anchor,
    Compare,
    Degree,
    Difference,
    Filter,
    Intersection,
    Step,
    Top,
    Union,
    Walk,
)
from kgplatform.plan.tree import NodeSet

_OPTIONS = 3
_UNUSED_ROLE = 0.6


def narrowed(
    heads: Sequence[Meaning], modifiers: list[Modifier], senses: Senses, is_root: bool, k: int
) -> Iterator[Meaning]:
    if any(len(set(m.marks) - EXTREMES) > 1 or m.marks.count("NOT") > 1 for m in modifiers):
        return
    for head in heads:
        options = []
        for modifier in modifiers:
            senses.effort.spend()
            effects = effects_of(head, modifier, senses, is_root)
            options.append(nsmallest(_OPTIONS, effects, key=lambda effect: effect.cost))
            if not options[-1]:
                break
        for chosen in product(*options):
            senses.effort.spend()
            pairs = _with_edge_tests(list(zip(modifiers, chosen, strict=True)))
            meaning = None if pairs is None else _combined(head, pairs, senses, k, is_root)
            if meaning and (is_root or not isinstance(meaning.nodes, Top)):
                yield meaning


_Pairs = list[tuple[Modifier, Effect]]


def _with_edge_tests(pairs: _Pairs) -> _Pairs | None:
    """Moves "with a rating above 80" onto the edge of the modifier before it."""
    done: _Pairs = []
    for modifier, effect in pairs:
        if effect.on_edge is None:
            done.append((modifier, effect))
            continue
        owner, edge = done.pop() if done else (modifier, effect)
        properties = edge.join.pattern.properties if edge.join and edge.join.pattern else {}
        tests = effect.on_edge.edge_tests(properties)
        if not tests or modifier.is_negated or modifier.has("OR"):
            return None
        cost = edge.cost + effect.cost
        match edge.nodes, edge.tests:
            case Walk(start, step), _:
                edge = replace(edge, nodes=Walk(start, replace(step, where=tests)))
            case _, (Degree(step, operator, count),):
                edge = replace(edge, tests=(Degree(replace(step, where=tests), operator, count),))
            case _:
                return None
        done.append((owner, replace(edge, cost=cost)))
    return done


def _combined(
    head: Meaning, pairs: _Pairs, senses: Senses, k: int, is_root: bool
) -> Meaning | None:
    everyone = All(head.label)
    groups: list[tuple[bool, list[Effect]]] = []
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
    """Whether words that belong to a name or a ranking have been hung on the head instead."""
    vacuous = [m for m, effect in pairs if effect.is_any_at_all and not m.is_negated]
    for place, (modifier, effect) in enumerate(pairs):
        if effect.rank and not modifier.is_left:
            leads_a_noun = modifier.first.condition and modifier.first.is_before_a_word
            if vacuous or leads_a_noun or any(not m.has("AMONG") for m, _ in pairs[place + 1 :]):
                return True
        is_unsaid = effect.join is not None and not modifier.verb
        is_cut_off = any(not m.is_joined and (is_unsaid or not m.phrase) for m in vacuous)
        if effect.named and not head.named and is_cut_off:
            return True
    return False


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
    is_source = senses.source_is_agent(word, plainest[0])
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
