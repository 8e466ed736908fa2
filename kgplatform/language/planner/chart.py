"""Parses atoms into the sets of nodes that they may denote.

A phrase is a head with modifiers on either side. Every way to cut a stretch of atoms is tried,
the schema rules out most, and the rest are ranked by how far they strain the wording. An atom
that no cut can use leaves no parse at all, which is why no qualifier is ever dropped.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from heapq import nsmallest
from itertools import product

from kgplatform.language.planner.atoms import EXTREMES, NEGATIONS, Atom
from kgplatform.language.planner.ellipsis import completed
from kgplatform.language.planner.meanings import Meaning, Modifier
from kgplatform.language.planner.narrowing import narrowed
from kgplatform.language.planner.senses import Senses

_KEPT = 14
_MOST_MODIFIERS = 4
_MARKS = NEGATIONS | EXTREMES
_PREPOSITIONS = ("OF", "IN", "ON", "AT", "FOR", "WITH", "TO", "FROM", "BY")
_AS = {"AS", "BE", "THE", "THEIR", "AMONG", "OF"}


class Chart:
    def __init__(self, atoms: list[Atom], senses: Senses, k: int = 1) -> None:
        self._atoms, self._senses, self._k = atoms, senses, k
        self.phrases = cache(self._phrases)
        self._modifiers = cache(self._find_modifiers)
        self._runs = cache(self._find_runs)

    def whole(self, *, of_a_name: bool = False) -> list[Meaning]:
        """The meanings of all the atoms, headed by what is asked for, or else by the first name."""
        return self._best(0, len(self._atoms), is_root=True, of_a_name=of_a_name)

    def _phrases(self, start: int, end: int) -> tuple[Meaning, ...]:
        return tuple(self._best(start, end, is_root=False, of_a_name=False))

    def _best(self, start: int, end: int, *, is_root: bool, of_a_name: bool) -> list[Meaning]:
        found: dict[object, Meaning] = {}
        for left, right, heads in self._heads(start, end):
            atom, is_alone = heads[0].head, (left, right) == (start, end)
            if is_root and (not atom.name or left > start if of_a_name else not atom.is_asked):
                continue
            if bool(atom.name) != of_a_name and (is_root or not is_alone):
                continue
            first = self._atoms[left]
            if (left > start or is_root) and (first.has(*_MARKS, "OR") or first.quantity):
                continue
            sides = product(self._runs(start, left, is_root), self._runs(right, end, True))
            for before, after in sides:
                self._senses.effort.spend()
                before = tuple(self._on_the_left(each, first) for each in before)
                if is_root and first.gap[-2:] == ["BY", "OPENER"]:  # "By whom is X managed?"
                    after = tuple(_passive(each) for each in after)
                strain = self._strain(before, after, first, is_root)
                for cost, modifiers in completed([*before, *after]) if strain < 9 else []:
                    for meaning in narrowed(heads, modifiers, self._senses, is_root, self._k):
                        meaning = replace(meaning, cost=meaning.cost + cost + strain)
                        key = (meaning.label, meaning.nodes, meaning.head)
                        if key not in found or meaning.cost < found[key].cost:
                            found[key] = meaning
        return nsmallest(_KEPT, found.values(), key=lambda meaning: meaning.cost)

    def _heads(self, start: int, end: int) -> Iterator[tuple[int, int, list[Meaning]]]:
        """A head is one atom, or a name with its title: "the gene X", "X as a symptom"."""
        for place in range(start, end):
            atom = self._atoms[place]
            if heads := self._senses.heads(atom):
                yield place, place + 1, heads
            if place + 1 == end:
                continue
            other = self._atoms[place + 1]
            is_as = set(other.gap) <= _AS and other.has("AS", "THEIR", "AMONG")
            titled = []
            if atom.word and other.name and set(other.gap) <= {"THE"}:
                is_one_of_two = other.after == ["AND"] and atom.has("THE")
                titled = self._senses.titled(
                    other, atom, is_announced=atom.has("THE"), may_be_plural=is_one_of_two
                )
            elif atom.word and other.word and not other.gap:
                titled = self._senses.compounded(atom, other)
            elif atom.name and other.word and (is_as or other.gap in ([], [","])):
                is_plain = is_as or other.word.labels or not other.word.text.endswith("ing")
                titled = self._senses.titled(atom, other, may_be_plural=is_as) if is_plain else []
            if titled and not other.quantity:
                yield place, place + 2, titled

    def _find_runs(self, start: int, end: int, owns_gap: bool) -> list[tuple[Modifier, ...]]:
        """Every way to cut a stretch into modifiers."""
        if start == end:
            return [()]
        return [
            (modifier, *rest)
            for middle in range(start + 1, end + 1)
            for rest in self._runs(middle, end, True)
            if len(rest) < _MOST_MODIFIERS
            for modifier in self._modifiers(start, middle, owns_gap)
        ]

    def _find_modifiers(self, start: int, end: int, owns_gap: bool) -> list[Modifier]:
        first, last = self._atoms[start], self._atoms[end - 1]
        gap = tuple(first.gap) if owns_gap else ()
        counted = first if owns_gap and first.quantity else None
        base = Modifier(gap, tuple(tag for tag in gap if tag in _MARKS), first, counted=counted)
        found = [replace(base, phrase=phrase) for phrase in [self.phrases(start, end)] if phrase]
        if end - start == 1:
            if first.condition:
                return [base]
            if self._senses.may_be_verb(first) and first.word and not first.word.labels:
                found.append(replace(base, verb=first))
            return found
        found += self._with_a_fellow(start, end, owns_gap)
        second = self._atoms[start + 1]
        for verb, inner, span in (
            (first, second, (start + 1, end)),
            (last, last, (start, end - 1)),
        ):
            is_broken = inner.has("AND", "BUT", "OR", ".", "OWN")
            if is_broken or not self._senses.may_be_verb(verb) or not self.phrases(*span):
                continue
            is_passive = "BY" in verb.after or (verb is last and "BY" in gap)
            is_passive |= verb.word is not None and verb.word.text.endswith(" by")
            modifier = replace(
                base,
                marks=base.marks + tuple(tag for tag in inner.gap if tag in _MARKS),
                verb=verb,
                phrase=self.phrases(*span),
                order="verb first" if verb is first else "verb last",
                is_passive=is_passive,
                counted=inner if inner.quantity else counted,
                cost=self._word_order(verb, inner, gap, is_first=verb is first),
            )
            found.append(modifier)
        return found

    def _with_a_fellow(self, start: int, end: int, owns_gap: bool) -> Iterator[Modifier]:
        """As in "in the same class as X", "wrote a paper with the author X"."""
        for middle in range(max(start + 1, end - 2), end):
            atom, noun = self._atoms[middle], self._atoms[middle - 1]
            is_like = atom.has("WITH") or (atom.has("AS") and noun.has("SHARED"))
            names = tuple(m for m in self.phrases(middle, end) if m.head.name) if is_like else ()
            for modifier in self._modifiers(start, middle, owns_gap) if names else ():
                is_shared = modifier.verb or modifier.has("SHARED") or atom.has("SHARED")
                if is_shared and modifier.phrase and not modifier.fellow:
                    yield replace(modifier, fellow=names)

    def _word_order(
        self, verb: Atom, inner: Atom, gap: tuple[str, ...], *, is_first: bool
    ) -> float:
        if is_first:  # An object follows its verb closely.
            is_described = verb.has("THE") and not verb.has("HAVE", "WITH") and not inner.gap
            if is_described and verb.word and verb.word.is_participle:
                return 9.0  # It is an adjective: "the most cited paper".
            is_copula = inner.has("BE") and verb.has("WHOSE", "THEIR")
            return 0.0 if is_copula or not inner.has("THAT", "DO", "BE", "HAVE", ",") else 2.0
        follows_preposition = gap[-1:] != () and [t for t in gap if t != "THE"][-1:] in (
            [each] for each in _PREPOSITIONS
        )
        is_apart = verb.has("THAT", ",") or (
            verb.has("NOT")
            and not verb.has("DO", "BE", "HAVE")
            and verb.word is not None
            and verb.word.text.endswith("ing")
        )
        is_named_after = verb.has("AS", "THROUGH", "BY")
        return 1.0 * (follows_preposition and not is_named_after) + 2.0 * is_apart

    def _on_the_left(self, modifier: Modifier, head: Atom) -> Modifier:
        is_passive = modifier.is_passive or (modifier.order == "verb last" and head.has("BY"))
        return replace(modifier, is_left=True, is_passive=is_passive)

    def _strain(
        self, before: tuple[Modifier, ...], after: tuple[Modifier, ...], head: Atom, is_root: bool
    ) -> float:
        """What this attachment of modifiers to a head costs, whatever they mean."""
        strain = 0.0
        for place, modifier in enumerate(before):
            is_fronted = is_root and head.has(",", ".", "OPENER")
            if modifier.verb and modifier.phrase:
                is_clause = modifier.order == "verb last" or is_fronted
                strain += (0.0 if is_root else 0.4) if is_clause else 9
            elif not (is_fronted or set(head.gap) <= {"OWN", "OTHER", "CO"}):
                strain += 0.0 if place + 1 < len(before) and before[place + 1].is_joined else 9
            elif modifier.phrase and not head.gap:
                strain += 0.5
        for place, modifier in enumerate(after):
            is_predicate = modifier.has("DO", "BE", "HAVE") and not modifier.has("THAT", "WHOSE")
            is_stray = modifier.gap[:1] == ("AS",) or (
                modifier.has("BE")
                and EXTREMES & set(modifier.gap)
                and not (modifier.verb or modifier.has("BY", "IN"))
            )
            if is_stray or modifier.has("OWN") or (modifier.has(".") and not modifier.is_negated):
                strain += 9
            elif modifier.is_joined:
                strain += 0.0 if place or before else 3.0
            elif is_predicate:
                strain += 0.0 if is_root or head.has("MOVED") else 1.5
            elif modifier.has("EXCEPT"):
                strain += 0.0 if is_root else 0.7
            elif place:
                strain += 0.6
            if modifier.phrase and not (modifier.verb or modifier.gap):
                strain += 1.5 if modifier.first.name or modifier.first.condition else 9
        return strain


def _passive(modifier: Modifier) -> Modifier:
    return replace(modifier, is_passive=True) if modifier.order == "verb last" else modifier
