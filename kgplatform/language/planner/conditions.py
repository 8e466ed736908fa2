"""Gathers numbers and the words around them into conditions on properties."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import cast

from kgplatform.language.english.dictionary import stem
from kgplatform.language.planner.pieces import DECADE, NUMBER, SCALE, VALUE, Piece
from kgplatform.language.planner.thesaurus import listed, stems
from kgplatform.language.planner.tokens import english
from kgplatform.language.planner.vocabulary import Vocabulary
from kgplatform.plan import Compare
from kgplatform.plan.tree import Operator

Bound = tuple[Operator, int | float | date]

_IN_TIME: dict[str, Operator] = {"AFTER": ">", "SINCE": ">=", "BEFORE": "<", "UNTIL": "<="}
_OPERATORS = {">", ">=", "<", "<=", "="}
_LEADS_IN = {"OF", "BE", "THE", "IN", "FROM", "AT", "CHAT", "THAT", "AS"}
_YEARS = range(1000, 2200)


@dataclass(frozen=True, eq=False)
class Condition:
    """A test of one of `keys`, each with its cost: within bounds, equal to a text, or an extreme.

    For the keys in `falling`, more of the adjective means a lower value: "oldest", "born".
    """

    keys: Mapping[str, float]
    bounds: tuple[Bound, ...] = ()
    texts: Mapping[str, str] = field(default_factory=dict)
    is_extreme: bool = False
    falling: frozenset[str] = frozenset()

    def tests(self, key: str, kind: str) -> tuple[Compare, ...] | None:
        """None if a property of this Cypher type cannot be tested so."""
        if self.texts:
            return (Compare(key, "=", self.texts[key]),)
        tests = []
        for operator, value in self.bounds:
            if kind == "DATE" and isinstance(value, int) and value in _YEARS:
                first, last = date(value, 1, 1), date(value, 12, 31)
                if operator == "=":
                    tests += [Compare(key, ">=", first), Compare(key, "<=", last)]
                else:
                    tests.append(Compare(key, operator, last if operator in (">", "<=") else first))
            elif kind == "DATE" if isinstance(value, date) else is_numeric(kind):
                tests.append(Compare(key, "<" if key in self.falling else operator, value))
            else:
                return None
        return tuple(tests)

    def edge_tests(self, properties: Mapping[str, str]) -> tuple[Compare, ...] | None:
        """None unless it is about just one of these properties."""
        keys = list(self.keys.keys() & properties.keys())
        return self.tests(keys[0], properties[keys[0]]) if len(keys) == 1 else None


@dataclass(frozen=True)
class Quantity:
    """How many neighbours, as in "more than 3 films"."""

    operator: Operator
    count: int


Unit = Piece | Condition | Quantity


def is_numeric(kind: str) -> bool:
    return set(kind.split(" | ")) <= {"INTEGER", "FLOAT"}


def gatherings(pieces: Sequence[Piece], vocabulary: Vocabulary) -> Iterator[list[Unit]]:
    """In "rated above 70" one word may be both the key and a verb."""
    yield _gathered(pieces, vocabulary)
    for place, piece in enumerate(pieces[:-1]):
        is_compared = pieces[place + 1].tag in _OPERATORS or pieces[place + 1].tag in _IN_TIME
        if is_compared and piece.word and piece.word.types and (piece.word.keys or _dates(piece)):
            yield _gathered([*pieces[:place], piece, *pieces[place:]], vocabulary)


def _gathered(pieces: Sequence[Piece], vocabulary: Vocabulary) -> list[Unit]:
    done: list[Unit] = []
    rest = list(pieces)
    while rest:
        piece = rest.pop(0)
        if piece.tag == NUMBER:
            done.append(_compared(piece, done, rest, vocabulary) or piece)
        elif piece.tag == DECADE and isinstance(first := piece.number, int):
            times = {key: 0.5 for key in vocabulary.keys if vocabulary.is_time(key)}
            done.append(
                Condition(_key_before(done, times) or times, ((">=", first), ("<", first + 10)))
            )
        elif piece.tag == VALUE:
            texts = dict(piece.values)
            named = _key_before(done, texts) or _key_after(rest, texts)
            keys = {key: 0.0 for key in texts if not named or key in named}
            done.append(Condition(keys, texts=texts))
        elif piece.tag == SCALE and not piece.text.endswith("than"):
            keys, falling = _scale(piece.text, vocabulary)
            named = _key_after(rest, keys)
            done.append(Condition(named or keys, is_extreme=True, falling=falling))
        elif piece.tag in ("MOST", "LEAST") and (named := _key_after(rest, vocabulary.measures)):
            falling = frozenset(named if piece.tag == "LEAST" else ())
            done.append(Condition(named, is_extreme=True, falling=falling))
        else:
            done.append(piece)
    return done


def _compared(
    number: Piece, done: list[Unit], rest: list[Piece], words: Vocabulary
) -> Condition | Quantity | None:
    """Takes the number's own words off the end of `done` and the start of `rest`."""
    previous = done[-1] if done and isinstance(done[-1], Piece) else Piece("")
    tag, value = previous.tag, number.number
    bounds: tuple[Bound, ...] = ((">=" if number.text.endswith("+") else "=", value),)
    if tag in ("BETWEEN", "FROM") and [p.tag for p in rest[:2]] in (
        ["AND", NUMBER],
        ["TO", NUMBER],
    ):
        bounds = ((">=", value), ("<=", rest[1].number))
        del rest[:2], done[-1]
    elif tag in _OPERATORS or tag in _IN_TIME:
        bounds = ((_IN_TIME.get(tag) or cast(Operator, tag), value),)
        done.pop()
    elif [p.tag for p in rest[:1]] == ["OR MORE"]:
        bounds = ((">=", value),)
        del rest[0]
    elif [p.tag for p in rest[:2]] in (["OR", "MORE"], ["OR", "LESS"]):
        bounds = ((">=" if rest[1].tag == "MORE" else "<=", value),)
        del rest[:2]
    is_time = isinstance(value, date) or value in _YEARS
    if tag == SCALE:
        done.pop()
        keys, falling = _scale(previous.text, words)
        keys = {key: 0.0 for key in keys if words.is_time(key) == is_time}
        return Condition(_key_after(rest, keys) or keys, ((">", value),), falling=falling)
    unit = _key_after(rest, words.measures, is_unit=True)
    if named := _key_before(done, unit or words.measures) or unit:
        return Condition(named, bounds)
    if is_time and (tag in _IN_TIME or tag in ("IN", "FROM", "BETWEEN")):
        if done and isinstance(done[-1], Piece) and _dates(done[-1]):
            done.pop()
        return Condition({key: 0.5 for key in words.keys if words.is_time(key)}, bounds)
    if (
        tag in _OPERATORS
        and "age" in words.measures
        and not (rest and rest[0].word and rest[0].word.labels)
    ):
        return Condition({"age": 0.5}, bounds)  # "Patients over 40".
    if (tag in _OPERATORS or number.text.endswith("+")) and isinstance(value, int):
        return Quantity(bounds[0][0], value)
    return Condition({}) if bounds[0][0] != "=" else None


def _dates(piece: Piece) -> bool:
    """Whether a verb, such as "published", says no more than when."""
    word = piece.word
    return word is not None and word.is_participle and bool(stems(word.text) & listed("times"))


def _key_before(done: list[Unit], among: Container[str]) -> dict[str, float]:
    for place in range(len(done) - 1, -1, -1):
        piece = done[place]
        if not isinstance(piece, Piece):
            break
        if keys := _keys(piece, among):
            del done[place:]
            return keys
        if piece.tag not in _LEADS_IN:
            break
    return {}


def _key_after(
    rest: list[Piece], among: Container[str], *, is_unit: bool = False
) -> dict[str, float]:
    keys = _keys(rest[0], among) if rest else {}
    if keys and not (is_unit and rest[0].word and rest[0].word.is_participle):
        del rest[0]
        return keys
    return {}


def _keys(piece: Piece, among: Container[str]) -> dict[str, float]:
    word = piece.word
    if word is None or min(word.keys.values(), default=9) > word.cost + 0.55:
        return {}
    return {key: cost for key, cost in word.keys.items() if key in among}


def _scale(adjective: str, vocabulary: Vocabulary) -> tuple[dict[str, float], frozenset[str]]:
    def matching(names: str) -> set[str]:
        stems = {stem(name) for name in names.split(", ")}
        return {
            key
            for key, words in vocabulary.keys.items()
            if stems & set(map(stem, words)) or ("time" in stems and vocabulary.is_time(key))
        }

    scales = english("thesaurus")["scales"].items()
    rising, falling = next(map(matching, v) for k, v in scales if adjective in k.split(", "))
    return dict.fromkeys(rising | falling, 0.0), frozenset(falling)
