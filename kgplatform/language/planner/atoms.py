"""Reduces a question to its atoms: names, words and conditions, each with the tags before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from kgplatform.language.planner.conditions import Condition, Quantity, Unit, gatherings
from kgplatform.language.planner.pieces import NAME, NUMBER, SCALE, WORD, Piece
from kgplatform.language.planner.rewrites import OPENERS, WH, opener_of, plainer, tag_of
from kgplatform.language.planner.vocabulary import Vocabulary, Word

NEGATIONS = {"NOT", "NOR", "EXCEPT"}
EXTREMES = {"MOST", "LEAST"}

_NOT_READ = {
    *(
        "WHY",
        "ONLY",
        "MORE",
        "LESS",
        "AFTER",
        "BEFORE",
        "SINCE",
        "UNTIL",
        "OUTDO",
        "INCLUDING",
        SCALE,
    ),
    *(">", ">=", "<", "<=", "="),
}


@dataclass(eq=False)
class Atom:
    """With no name, word or condition, it is a pronoun such as "who" or "those".

    `gap` has the tags since the last atom, and `after` those until the next.
    """

    gap: list[str]
    name: Piece | None = None
    word: Word | None = None
    condition: Condition | None = None
    quantity: Quantity | None = None
    is_asked: bool = False
    after: list[str] = field(default_factory=list)
    is_before_a_word: bool = False

    def has(self, *tags: str) -> bool:
        return any(tag in self.gap for tag in tags)

    @property
    def is_pronoun(self) -> bool:
        return not (self.name or self.word or self.condition)


@dataclass(frozen=True)
class Clause:
    """`tags` are all of the question's. `k` is the 3 of "the top 3"."""

    atoms: list[Atom]
    tags: list[str]
    k: int | None
    passed_over: tuple[str, ...]
    cost: float

    @property
    def is_yes_or_no(self) -> bool:
        opens = self.tags[:1] in (["DO"], ["BE"], ["HAVE"])
        return opens and not (OPENERS - WH) & set(self.tags)


def clauses(pieces: Sequence[Piece], vocabulary: Vocabulary) -> Iterator[Clause]:
    for units in gatherings(pieces, vocabulary):
        yield from _clauses(*plainer(units, vocabulary))


def _clauses(units: list[Unit], passed_over: tuple[str, ...]) -> Iterator[Clause]:
    """There can be several, since "what" may stand alone or lead a noun."""
    numbers = [u.number for u in units if isinstance(u, Piece) and u.tag == NUMBER]
    k = numbers[0] if numbers else None
    tags = [tag_of(unit) for unit in units]
    if (
        _NOT_READ & set(tags)
        or any(first == "AND" and second in WH for first, second in pairwise(tags))
        or len(numbers) > 1
        or not (k is None or (isinstance(k, int) and k > 0))
    ):
        return
    units = [unit for unit in units if tag_of(unit) not in (NUMBER, "TOP")]
    opener = opener_of([tag_of(unit) for unit in units])
    following = [tag_of(unit) for unit in units[opener + 1 :]] if opener is not None else []
    is_described = following[:2] == ["BE", "THE"]  # "What is the oldest film?"
    following = [tag for tag in following if tag not in ("OTHER", "OF", "THE", "NOT")]
    may_lead = following[:1] in ([WORD], [NAME], ["EDGE"], ["NODE"], [""])
    opener_tag = "" if opener is None else tag_of(units[opener])
    leads = opener is not None and opener_tag == "WHAT" and _leads_a_noun(units[opener:])
    if (opener_tag in WH and not leads) or (opener_tag == "COUNT" and not may_lead):
        atoms = _atoms(units, opener, stands_alone=True)
        yield Clause(atoms, tags, k, passed_over, 0.3 if may_lead and opener_tag == "WHAT" else 0.0)
    if is_described or (opener_tag != "WHO" and (may_lead or opener_tag not in ("WHAT", "COUNT"))):
        yield Clause(_atoms(units, opener, stands_alone=False), tags, k, passed_over, 0.0)
    is_relative = opener and opener_tag in WH and tag_of(units[opener - 1]) == WORD
    if is_relative and not OPENERS & set(tags[:opener]):
        yield Clause(_atoms(units, None, stands_alone=False), tags, k, passed_over, 0.2)


def with_edges_as_verbs(atoms: list[Atom]) -> list[Atom]:
    """In "which genes have an edge to X", with no type beside it, the edge is the verb."""
    result: list[Atom] = []
    for atom in atoms:
        beside = [atom.word, *(each.word for each in result[-1:] if atom.gap[:1] == ["EDGE"])]
        if atom.has("EDGE") and not any(word and word.types for word in beside):
            cut = atom.gap.index("EDGE") + 1
            word = Word("edge", is_vague=True, is_any=True)
            result.append(Atom(atom.gap[:cut], word=word, after=atom.gap[cut:]))
            atom = replace(atom, gap=atom.gap[cut:])
        result.append(atom)
    return result


def _leads_a_noun(units: Sequence[Unit]) -> bool:
    """Surely so in "which drugs" and "what skills", but not in "what treats"."""
    opener, following, *_ = *units, None
    if not (isinstance(opener, Piece) and isinstance(following, Piece) and following.word):
        return False
    word = following.word
    is_verb = "v" in word.parts and (word.types or word.is_vague or opener.text == "what")
    return bool(word.labels) or not is_verb


def _atoms(units: Sequence[Unit], opener: int | None, *, stands_alone: bool) -> list[Atom]:
    atoms: list[Atom] = []
    gap: list[str] = []
    quantity = None
    for place, unit in enumerate(units):
        tag = tag_of(unit)
        if isinstance(unit, Quantity):
            quantity = unit
            continue
        if isinstance(unit, Condition):
            atom = Atom(gap, condition=unit)
        elif tag in (NAME, WORD):
            atom = Atom(gap, name=unit if tag == NAME else None, word=unit.word)
        elif _is_pronoun(tag, gap, atoms) if place != opener else stands_alone:
            marks = (
                ["WHO"] * unit.text.startswith(("who", "someone", "somebody"))
                + gap
                + ["OPENER"] * (place == opener)
            )
            atom = Atom(marks, is_asked=place == opener)
        else:
            is_relative = tag in WH and place != opener
            gap = [*gap, "OPENER" if place == opener else "THAT" if is_relative else tag]
            gap = [each for each in gap if each not in ("NODE", "THING", "CALLED")]
            continue
        atom.quantity, quantity, gap = quantity, None, []
        atoms.append(atom)
    for atom, following in zip(atoms, [*(each.gap for each in atoms[1:]), gap], strict=False):
        atom.after = following
        _take_back(atom, is_last=following is gap)
        if atom.has("POPULAR"):  # "The most common skill among staff": that of the most staff.
            following.append("MOST")
    for atom, next_atom in pairwise(atoms):
        atom.is_before_a_word = next_atom.word is not None and not next_atom.gap
    if quantity or set(gap) & (NEGATIONS | EXTREMES | {"OR"}):
        return []
    if not stands_alone:
        _mark_asked(atoms)
    return atoms


def _is_pronoun(tag: str, gap: list[str], atoms: list[Atom]) -> bool:
    if tag == "WHAT":  # "Excluding what X supplies".
        return gap[-1:] == ["EXCEPT"]
    follows_a_noun = bool(atoms) and gap in ([], [","]) and atoms[-1].word is not None
    if tag == "NODE":
        return not follows_a_noun
    return tag == "THING" and not (gap == [","] and follows_a_noun)


def _take_back(atom: Atom, *, is_last: bool) -> None:
    """Some tags follow what they are about: "and X does not", "reviews aside", "wrote the most"."""
    after = atom.after
    end = next(
        (i for i, tag in enumerate(after) if tag in (",", ".")), len(after) if is_last else 0
    )
    for tag in after[:end]:
        if tag in ("NOT", "ASIDE", *EXTREMES):
            after.remove(tag)
            atom.gap.append("EXCEPT" if tag == "ASIDE" else tag)
    if "ASIDE" in after:
        after.remove("ASIDE")
        atom.gap.append("EXCEPT")


def _mark_asked(atoms: list[Atom]) -> None:
    """The noun asked for is in the first unbroken run after the opener."""
    start = next((place for place, atom in enumerate(atoms) if atom.has("OPENER")), 0)
    for place, atom in enumerate(atoms[start:]):
        if place and set(atom.gap) - {"OWN", "OTHER"}:
            break
        atom.is_asked = True
        if atom.word and atom.word.is_plural and atom.after[:1] != ["OWN"]:
            break
