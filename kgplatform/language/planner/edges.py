"""Reads a question that asks for edges: up to two ends, and the types wanted or excepted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from kgplatform.core.schema import Pattern
from kgplatform.language.planner.atoms import EXTREMES, NEGATIONS, Atom, Clause
from kgplatform.language.planner.chart import Chart
from kgplatform.language.planner.conditions import Condition
from kgplatform.language.planner.meanings import Meaning, taken_as
from kgplatform.language.planner.parses import Parse
from kgplatform.language.planner.senses import Senses
from kgplatform.language.planner.vocabulary import Word
from kgplatform.plan import All, Anchor, Edges, Path, Step, Top
from kgplatform.plan.tree import Direction

_OPTIONS = 6
_STRAY_WORD = 0.3
_STRAY_TITLE = 1.0
_LONG_END = 0.2


@dataclass(frozen=True)
class _Roles:
    """`kinds` are the nouns of "drug-gene links", which only repeat the labels of the ends."""

    ends: tuple[tuple[Atom, tuple[Meaning, ...]], ...] = ()
    wanted: tuple[Word, ...] = ()
    excepted: tuple[Word, ...] = ()
    kinds: tuple[Word, ...] = ()
    condition: Condition | None = None
    cost: float = 0.0


def asks_for_edges(clause: Clause) -> bool:
    """Not "which genes have an edge to X", which asks for genes."""
    tags, atoms = clause.tags, clause.atoms
    if any(atom.has(*EXTREMES) for atom in atoms):
        return False  # "Who has the most acting credits?"
    for first, second, *rest in (atoms[place:] for place in range(len(atoms) - 3)):
        if first.is_asked and first.is_pronoun and _is_link(second) and set(second.gap) <= {"THAT"}:
            return not first.has("WHO") and bool(rest)  # "What connects A to B?"
    if "EDGE" not in tags:
        return "HOW" in tags and any(map(_is_link, atoms))
    if atoms and {".", "EDGE"} <= set(atoms[-1].after):  # "Give the edges."
        return True
    opener = next((place for place, atom in enumerate(atoms) if atom.has("OPENER")), 0)
    for place, atom in enumerate(atoms[opener:]):
        gap = atom.gap[atom.gap.index("OPENER") :] if atom.has("OPENER") else atom.gap
        said = gap[: gap.index("EDGE")] if "EDGE" in gap else gap
        may_lead = {"BE", "THE"} if place == 1 and atoms[opener].is_pronoun else set()
        if place and set(said) - {
            "TO",
            "OWN",
            "AND",
            "OR",
            *may_lead,
            *[","] * bool(atom.name and atoms[place - 1].name),
        }:
            return "HOW" in tags
        if "EDGE" in gap:
            return True
    return (
        "EDGE" in atoms[-1].after or any(a.has("EDGE") for a in atoms[:opener]) if atoms else True
    )


def names_a_relation(atoms: list[Atom]) -> bool:
    """In "how many reviews are there", each edge is one."""
    word = atoms[0].word
    if not word or word.labels or not word.is_plural or any(atom.name for atom in atoms):
        return False
    return min(word.types.values(), default=1) < 0.6 and not word.text.endswith(("ers", "ors"))


def edge_parses(clause: Clause, senses: Senses) -> Iterator[Parse]:
    atoms = _without_links(clause.atoms)
    if any(atom.has(*EXTREMES) or atom.quantity for atom in atoms):
        return
    chart = Chart(atoms, senses)
    for roles in _roles(atoms, 0, _Roles(), chart, senses):
        for ends in product(*(meanings[:_OPTIONS] for _, meanings in roles.ends)):
            senses.effort.spend()
            yield from _typed(roles, ends, clause, senses)


def path_parses(clause: Clause, senses: Senses) -> Iterator[Parse]:
    atoms = _without_links(clause.atoms)
    for roles in _roles(atoms, 0, _Roles(), Chart(atoms, senses), senses):
        if len(roles.ends) != 2 or roles.wanted or roles.excepted or roles.kinds:
            continue
        for first, second in product(*(meanings for _, meanings in roles.ends)):
            if isinstance(first.nodes, Anchor) and isinstance(second.nodes, Anchor):
                path = Path(first.nodes, second.nodes, Step(tuple(senses.vocabulary.verbs), "any"))
                named, notes = first.named + second.named, first.notes + second.notes
                yield Parse(first.cost + second.cost, path, named, notes)


def _is_link(atom: Atom) -> bool:
    word = atom.word
    return word is not None and (
        word.is_any or word.text.startswith(("involv", "concern", "take part"))
    )


def _without_links(atoms: Sequence[Atom]) -> list[Atom]:
    """Words like "connected" and "holds" only join the ends."""
    kept: list[Atom] = []
    gap: list[str] = []
    for atom in atoms:
        is_idle = _is_link(atom) or (atom.word and atom.word.is_vague and atom.word.cost > 0.6)
        if (is_idle and not atom.has(*NEGATIONS)) or (atom.is_pronoun and atom.is_asked):
            gap += [*atom.gap, "LINKED"]
        else:
            kept.append(replace(atom, gap=gap + atom.gap))
            gap = []
    return kept


def _roles(
    atoms: list[Atom], start: int, roles: _Roles, chart: Chart, senses: Senses
) -> Iterator[_Roles]:
    senses.effort.spend()
    if start == len(atoms):
        yield roles
        return
    atom = atoms[start]
    negations = sum(tag in NEGATIONS for tag in atom.gap)
    if atom.condition and not (negations or roles.condition or atom.has("OR")):
        tested = replace(roles, condition=atom.condition)
        yield from _roles(atoms, start + 1, tested, chart, senses)
    if (word := atom.word) and negations <= 1:
        previous = atoms[start - 1].word if start else None
        continues = previous in roles.excepted and set(atom.gap) <= {"AND", "OR", ",", "THE"}
        is_noun_led = "EDGE" in atom.after or atom.has("EDGE", "TYPED", "THROUGH")
        if negations or continues:
            cost = roles.cost + (1.0 if continues and atom.gap == [","] else 0.0)
            excepted = replace(roles, excepted=(*roles.excepted, word), cost=cost)
            yield from _roles(atoms, start + 1, excepted, chart, senses)
        elif (word.types or not word.labels) and not _is_beside_any_edge(atom):
            cost = roles.cost + (0.0 if is_noun_led else _STRAY_WORD * (1 + 2 * bool(word.labels)))
            cost += _STRAY_TITLE * (
                not is_noun_led and not atom.after and _precedes_a_name(atoms, start)
            )
            wanted = replace(roles, wanted=(*roles.wanted, word), cost=cost)
            yield from _roles(atoms, start + 1, wanted, chart, senses)
        if _leads_to_edge(atoms, start) and not negations and senses.labels(word):
            kinds = replace(roles, kinds=(*roles.kinds, word), cost=roles.cost + 0.1)
            yield from _roles(atoms, start + 1, kinds, chart, senses)
    if len(roles.ends) == 2 or negations or atom.has("OR"):
        return
    for end in range(start + 1, len(atoms) + 1):
        if end > start + 1 and atoms[end - 1].has("EDGE", "BETWEEN"):
            break
        meanings = chart.phrases(start, end)
        meanings = tuple(m for m in meanings if not senses.is_role(m.head.word, m.label) or m.named)
        if meanings:  # A second end is likelier than a longer first one.
            cost = roles.cost + _LONG_END * (end - start > 1 and not meanings[0].head.name)
            longer = replace(roles, ends=(*roles.ends, (atom, meanings)), cost=cost)
            yield from _roles(atoms, end, longer, chart, senses)


def _is_beside_any_edge(atom: Atom) -> bool:
    """In "links and reviews", reviews are not the only type that is wanted."""
    return atom.gap[-2:] == ["EDGE", "AND"]


def _precedes_a_name(atoms: list[Atom], place: int) -> bool:
    return any(atom.name for atom in atoms[place + 1 : place + 2])


def _leads_to_edge(atoms: list[Atom], start: int) -> bool:
    for atom in atoms[start:]:
        if atom.after[:1] == ["EDGE"]:
            return True
        if atom.after not in ([], ["TO"]):
            break
    return False


def _typed(
    roles: _Roles, ends: Sequence[Meaning], clause: Clause, senses: Senses
) -> Iterator[Parse]:
    labels = [end.label for end in ends]
    patterns = [p for p in senses.vocabulary.schema.patterns if _joins(p, labels)]
    cost = roles.cost + sum(end.cost for end in ends)
    for word in roles.kinds:
        fitting = [senses.labels(word)[each] for each in labels if each in senses.labels(word)]
        patterns = patterns if fitting else []
        cost += min(fitting, default=0)
    if any(
        end.is_bare and atom.has("THE") and _is_title(atom)
        for (atom, _), end in zip(roles.ends, ends, strict=True)
    ):
        cost += _STRAY_TITLE
    if not patterns and not (len(ends) == 2 and all(end.named for end in ends)):
        return
    words = [*roles.wanted, *roles.excepted]
    options = [_types(word, patterns, len(ends), senses) for word in words]
    for chosen in product(*options):
        senses.effort.spend()
        types = [name for _, name in chosen]
        wanted, excepted = set(types[: len(roles.wanted)]), set(types[len(roles.wanted) :])
        if (wanted and excepted) or (len(wanted) > 1 and not {"AND", "OR"} & set(clause.tags)):
            continue
        selection = _edges(roles, ends, tuple(sorted(wanted)), patterns, clause, senses)
        if selection and roles.condition:
            typed = [p for p in patterns if not wanted or p.type in wanted]
            selection = _tested(selection, roles.condition, typed)
        if selection is None:
            continue
        notes = [note for end in ends for note in end.notes]
        notes += [
            n for w, (c, t) in zip(words, chosen, strict=True) for n in taken_as(w.text, t, c)
        ]
        each_once = {name: min(c for c, t in chosen if t == name) for name in types}
        yield Parse(
            cost + sum(each_once.values()) + (0.0 if patterns else 2.0),
            replace(selection, except_types=tuple(sorted(excepted))),
            tuple(node for end in ends for node in end.named),
            tuple(notes),
        )


def _is_title(atom: Atom) -> bool:
    return atom.word is not None and not atom.word.is_plural and not atom.after


def _tested(edges: Edges, condition: Condition, patterns: list[Pattern]) -> Edges | None:
    kinds = {key: kind for p in patterns for key, kind in p.properties.items()}
    tests = condition.edge_tests(kinds)
    return replace(edges, step=replace(edges.step, where=tests)) if tests else None


def _joins(pattern: Pattern, labels: list[str]) -> bool:
    own = [pattern.source, pattern.target]
    return sorted(own) == sorted(labels) if len(labels) == 2 else set(labels) <= set(own)


def _types(
    word: Word, patterns: list[Pattern], ends: int, senses: Senses
) -> list[tuple[float, str]]:
    costs: dict[str, float] = {}
    leanings = senses.leanings(word) if ends < 2 and not word.types else {}
    for pattern in patterns:
        cost = None if word.is_vague and not word.types else senses.type_cost(word, pattern)
        if cost is not None and ends < 2 and pattern.type not in word.types:
            cost += leanings.get(pattern.target, 3.0)
        if cost is not None:
            costs[pattern.type] = min(cost, costs.get(pattern.type, cost))
    return sorted((cost, name) for name, cost in costs.items())[:3]


def _edges(
    roles: _Roles,
    ends: Sequence[Meaning],
    types: tuple[str, ...],
    patterns: list[Pattern],
    clause: Clause,
    senses: Senses,
) -> Edges | None:
    if not ends:
        return Edges(All(), Step(types))
    order = sorted(range(len(ends)), key=lambda place: ends[place].is_bare)
    start, *rest = (ends[place] for place in order)
    if isinstance(start.nodes, Top) or (rest and isinstance(rest[0].nodes, Top)):
        return None
    gaps = [roles.ends[place][0].gap for place in order]
    fitting = [pattern for pattern in patterns if not types or pattern.type in types]
    direction = _direction(start.label, gaps, fitting, clause, senses)
    if rest and not rest[0].is_bare and not isinstance(rest[0].nodes, Top):
        return Edges(start.nodes, Step(types, direction), rest[0].nodes)
    label = rest[0].label if rest and not rest[0].head.is_pronoun else None
    return Edges(start.nodes, Step(types, direction, label=label))


def _direction(
    label: str, gaps: list[list[str]], patterns: list[Pattern], clause: Clause, senses: Senses
) -> Direction:
    """People say "from" loosely, so it counts only where the schema has edges that way."""
    said: Direction = "any"
    if "OUTGOING" in clause.tags or "INCOMING" in clause.tags:
        said = "out" if "OUTGOING" in clause.tags else "in"
    elif "FROM" in gaps[0]:
        said = "out"
    elif "FROM" in gaps[-1] or (
        len(gaps) == 1
        and gaps[0][-2:] in (["EDGE", "TO"], ["TO", "THE"])
        and "LINKED" not in gaps[0]
    ):
        said = "in"
    one_way = [pattern for pattern in patterns if not senses.is_symmetric(pattern)]
    ends = {pattern.source if said == "out" else pattern.target for pattern in one_way}
    return said if label in ends else "any"
