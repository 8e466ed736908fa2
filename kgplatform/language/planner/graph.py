"""Reads a question about any schema: lists the plans that fit, and takes a clear best."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from kgplatform.language.linking.linker import Linker
from kgplatform.language.linking.name_index import NameIndex
from kgplatform.language.planner.atoms import (
    EXTREMES,
    NEGATIONS,
    Clause,
    clauses,
    with_edges_as_verbs,
)
from kgplatform.language.planner.chart import Chart
from kgplatform.language.planner.edges import (
    asks_for_edges,
    edge_parses,
    names_a_relation,
    path_parses,
)
from kgplatform.language.planner.effort import Effort, TangledError
from kgplatform.language.planner.guesses import Guesser
from kgplatform.language.outcome import Understood, ambiguous, not_found, unsupported
from kgplatform.language.planner.parses import Parse
from kgplatform.language.planner.pieces import Cut, Cutter
from kgplatform.language.planner.preamble import without_preamble
from kgplatform.language.planner.senses import Senses
from kgplatform.language.planner.tokens import Sentence
from kgplatform.language.planner.vocabulary import Vocabulary
from kgplatform.plan import Anchor, Plan, Top, Walk
from kgplatform.plan.evidence import Evidence
from kgplatform.plan.tree import Returns
from kgplatform.store.read.domain import Domain
from kgplatform.store.read.property_values import short_values

# A reading is believed if it costs no more than the leeway, and the next costs clearly more.
_LEEWAY, _LEEWAY_FOR_A_WORD = 3.2, 0.7
_MARGIN = 0.35

_NEEDS_NO_GUESS = 2.6
_MOST_ATOMS = 12
_MOST_RIVALS, _MOST_UNLIKE = 6, 3

_Ranked = list[tuple[Parse, Plan]]


class GraphReader:
    def __init__(self, domain: Domain) -> None:
        self._domain, self._linker = domain, domain.derived(Linker)
        self._by_synonyms: dict[object, tuple[Vocabulary, Guesser]] = {}

    def read(
        self, sentence: Sentence, synonyms: tuple[tuple[str, str], ...] = ()
    ) -> Understood | Evidence:
        if synonyms not in self._by_synonyms:
            schema, nodes = self._domain.record.schema, self._domain.nodes.values()
            vocabulary = Vocabulary(schema, nodes, synonyms)
            self._by_synonyms[synonyms] = vocabulary, Guesser(vocabulary)
        outcome = self._read(sentence, *self._by_synonyms[synonyms])
        if isinstance(outcome, Evidence) and (parts := without_preamble(sentence, self._linker)):
            question, talk = parts
            outcome = self._read(question, *self._by_synonyms[synonyms])
            if isinstance(outcome, Understood):
                return replace(outcome, notes=(*outcome.notes, f"Passed over: '{talk}'."))
        return outcome

    def _read(
        self, sentence: Sentence, vocabulary: Vocabulary, guesser: Guesser
    ) -> Understood | Evidence:
        cutter = Cutter(sentence, self._linker, vocabulary, self._values)
        cuts = cutter.cuts()
        most = _LEEWAY + _LEEWAY_FOR_A_WORD * max(map(_words_in, cuts), default=0)
        try:
            ranked = _ranked(cuts, vocabulary, None, most)
            if len(_close(ranked, min(most, _NEEDS_NO_GUESS))) != 1:
                ranked = _ranked(cuts, vocabulary, guesser, most)
            if not _close(ranked, most) and cutter.widen():
                ranked = _ranked(cutter.cuts(), vocabulary, None, most)
        except TangledError:
            return unsupported("it is too tangled")
        close = _close(ranked, most)
        alike = _differ_in_types_only(close)
        is_few = len(close) <= _MOST_UNLIKE and len({frozenset(p.named) for p, _ in close}) == 1
        if alike or is_few:
            first, *rivals = (
                Understood(plan, tuple(dict.fromkeys(filter(None, parse.notes))))
                for parse, plan in close
            )
            return replace(first, rivals=tuple(rivals), alike=alike)
        return self._declined(cuts, ranked, is_contested=bool(close))

    def _declined(self, cuts: list[Cut], ranked: _Ranked, *, is_contested: bool) -> Evidence:
        pieces = cuts[0].pieces if cuts else ()
        if is_contested:
            contested = set(ranked[0][0].named) ^ set(ranked[1][0].named)
            for piece in pieces:
                if piece.link and len(contested & set(piece.nodes)) > 1:
                    return ambiguous(replace(piece.link, nodes=tuple(piece.nodes)))
            return unsupported("it can be read in several ways", (plan for _, plan in ranked[:3]))
        unknown = [p for p in pieces if p.word and p.word.cost > 2 and not p.word.is_vague]
        strange = [piece.text for piece in unknown if piece.word and piece.word.is_foreign]
        if strange and len(unknown) - len(strange) <= 1:
            return not_found(" ".join(strange), self._linker)
        words = " or ".join(f"'{piece.text}'" for piece in unknown[:3])
        reason = f"the schema has nothing that plainly means {words}" if words else ""
        return unsupported(reason, (plan for _, plan in ranked[:2]))

    @cached_property
    def _values(self) -> NameIndex[tuple[str, str]]:
        return NameIndex((value, (key, value)) for key, value in short_values(self._domain))


def _words_in(cut: Cut) -> int:
    return sum(piece.tag.islower() for piece in cut.pieces)


def _close(ranked: _Ranked, most: float) -> _Ranked:
    """The best reading, if it is good enough, and those that are nearly as good."""
    best = ranked[0][0].cost if ranked else most + 1
    return [pair for pair in ranked if pair[0].cost < best + _MARGIN and best <= most]


def _differ_in_types_only(close: _Ranked) -> bool:
    """Then the data may settle it: "X's films" is plain if X has only ever acted."""
    shapes = {re.sub(r"types=('.*?'|\(.*?\))", "", repr(plan)) for _, plan in close}
    return len(shapes) == 1 and len(close) <= _MOST_RIVALS


def _ranked(
    cuts: list[Cut], vocabulary: Vocabulary, guesser: Guesser | None, most: float
) -> _Ranked:
    best: dict[Plan, Parse] = {}
    effort = Effort()
    for cut in cuts:
        if cut.cost >= min((parse.cost for parse in best.values()), default=most) + _MARGIN:
            break
        for clause in clauses(cut.pieces, vocabulary):
            if len(clause.atoms) > _MOST_ATOMS:
                continue
            for parse in _parses(clause, Senses(vocabulary, guesser, clause.tags, effort)):
                notes = parse.notes + tuple(f"Passed over: {w}." for w in clause.passed_over)
                parse = replace(parse, cost=parse.cost + cut.cost + clause.cost, notes=notes)
                plan = _plan(parse, clause)
                if plan and (plan not in best or parse.cost < best[plan].cost):
                    best[plan] = parse
    return sorted(((parse, plan) for plan, parse in best.items()), key=lambda pair: pair[0].cost)


def _parses(clause: Clause, senses: Senses) -> Iterator[Parse]:
    tags, atoms = clause.tags, clause.atoms
    if not atoms and (set(tags) & (NEGATIONS | EXTREMES | {"name", "word", ""})):
        return
    if "PATH" in tags:
        yield from path_parses(clause, senses)
    elif asks_for_edges(clause):
        yield from edge_parses(clause, senses)
    elif "HOW" not in tags and atoms and ("BETWEEN" not in tags or "SHARED" in tags):
        yield from _property_parses(clause, senses)
        if "COUNT" in tags and names_a_relation(atoms):
            yield from edge_parses(clause, senses)
            return
        if "WHEN" in tags:
            return
        chart = Chart(with_edges_as_verbs(atoms), senses, clause.k or 1)
        is_about_a_name = clause.is_yes_or_no and any(atom.name for atom in atoms[:2])
        for meaning in chart.whole(of_a_name=is_about_a_name):
            is_idle = meaning.is_bare and (meaning.head.is_pronoun or meaning.cost > 1)
            if not is_idle and not isinstance(meaning.nodes, Anchor):
                yield Parse(meaning.cost, meaning.nodes, meaning.named, meaning.notes)


def _property_parses(clause: Clause, senses: Senses) -> Iterator[Parse]:
    """The key comes first or last: "the salary of X", "when was X born"."""
    atoms = [atom for atom in clause.atoms if not (atom.is_pronoun and atom.is_asked)]
    if len(atoms) < 2 or clause.is_yes_or_no or clause.atoms[0].has("WHO"):
        return
    chart = Chart(atoms, senses)
    for atom, span in ((atoms[0], (1, len(atoms))), (atoms[-1], (0, len(atoms) - 1))):
        ends = (atom, atoms[span[0]])
        if not atom.word or any(end.has(*NEGATIONS, *EXTREMES) or end.quantity for end in ends):
            continue
        if atom is atoms[-1] and not ("WHEN" in clause.tags or atom.has("OWN")):
            continue
        for meaning in chart.phrases(*span) if atom.word.keys else ():
            labels = senses.vocabulary.schema.labels
            own = next(label.properties for label in labels if label.name == meaning.label)
            for key in atom.word.keys.keys() & own.keys() if meaning.named else ():
                cost = meaning.cost + atom.word.keys[key]
                yield Parse(cost, meaning.nodes, meaning.named, meaning.notes, key)


def _plan(parse: Parse, clause: Clause) -> Plan | None:
    selection, is_count = parse.selection, "COUNT" in clause.tags
    if (isinstance(selection, Top) and is_count) or (clause.k and not isinstance(selection, Top)):
        return None
    if "DEEP" in clause.tags:
        if not (isinstance(selection, Walk) and isinstance(selection.start, Anchor)):
            return None
        selection = Walk(selection.start, replace(selection.step, label=None), None)
    if parse.key:
        return Plan(selection, "values", parse.key)
    returns: Returns = "count" if is_count else "exists" if clause.is_yes_or_no else "elements"
    return Plan(selection, returns)
