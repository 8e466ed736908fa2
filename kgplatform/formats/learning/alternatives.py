"""Reads a catalogue's wording of what a course needs: "(CS 125 or ECE 220) and MATH 220"."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from kgplatform.core.requirements import NOTHING, Requirement, all_of, one_of

_SIGN = re.compile(r"([()\[\],;|&/\n]|\b(?:and|or|either|both|(?:any )?one of)\b:?)", re.IGNORECASE)
_SAME_AS = {"[": "(", "]": ")", "|": ";", "\n": ";", "&": "and", "/": "or"}
_SAME_AS |= {"one of": "either", "any one of": "either"}
# What a registrar may accept, and no graph can hold.
_WAIVER = re.compile(
    r"(an? |the |its )?(equivalents?|([\w']+ )?(consent|permission|approval)( (of|from) [\w ]+)?)",
    re.IGNORECASE,
)
_MOST_PIECES_IN_A_NAME = 15
_DEEPEST = 10
_EXAMPLE = "as in (A or B) and C."


class WordingError(ValueError):
    """The cell has no one meaning. The message says how to write it."""


class _Token(NamedTuple):
    """A sign such as "or", or else a reference to a concept."""

    sign: str
    reference: str = ""


class Wording:
    """One cell. `waivers` are alternatives such as "consent of instructor", which are left out."""

    def __init__(self, cell: str, is_known: Callable[[str], bool]) -> None:
        self._tokens, self.waivers = list[_Token](), list[str]()
        for token in _tokens(cell, is_known):
            is_waiver = _WAIVER.fullmatch(token.reference) and not is_known(token.reference)
            if is_waiver and self._tokens[-1:] == [_Token("or")]:
                self._tokens.pop()
                self.waivers.append(token.reference)
            elif token.sign != "both":
                self._tokens.append(token)

    @property
    def references(self) -> list[str]:
        return [token.reference for token in self._tokens if token.reference]

    def requirement(self) -> Requirement:
        """Its concepts are references, as the cell writes them."""
        levels: list[list[Requirement | _Token]] = [[]]
        for token in self._tokens:
            if token.sign == "(" and len(levels) < _DEEPEST:
                levels.append([])
            elif token.sign == ")" and len(levels) > 1:
                inner = _joined(levels.pop())
                levels[-1] += [inner] * (inner != NOTHING)
            elif token.sign in ("(", ")"):
                raise WordingError(f"its brackets do not pair up. Write them {_EXAMPLE}")
            else:
                levels[-1].append(token.reference or token)
        if len(levels) > 1:
            raise WordingError(f"a bracket is left open. Close it, {_EXAMPLE}")
        return _joined(levels[0])


def _tokens(cell: str, is_known: Callable[[str], bool]) -> Iterator[_Token]:
    """A name may have "and" or brackets in it, so the longest known one is taken first."""
    pieces, start = _SIGN.split(cell), 0
    while start < len(pieces):
        ends = range(min(len(pieces), start + _MOST_PIECES_IN_A_NAME), start, -1)
        texts = ((end, "".join(pieces[start:end]).strip()) for end in ends)
        spelt = ((end, each) for end, text in texts for each in (text, text.removesuffix(".")))
        if named := next(((end, text) for end, text in spelt if text and is_known(text)), None):
            start = named[0]
            yield _Token("", named[1])
            continue
        if start % 2:
            sign = pieces[start].lower().removesuffix(":")
            yield _Token(_SAME_AS.get(sign, sign))
        elif text := pieces[start].strip(" .\t\r"):
            yield _Token("", text)
        start += 1


_Run = list[Requirement | _Token]
_AND, _OR, _EITHER = _Token("and"), _Token("or"), _Token("either")


def _joined(run: _Run) -> Requirement:
    """Semicolons bind least, then commas, then "and" and "or"."""
    clauses = _split(run, _Token(";"))
    return _listed(clauses, _clause) if clauses else NOTHING


def _clause(run: _Run) -> Requirement:
    for at in range(2, len(run)):
        if run[at - 1 : at + 1] == [_AND, _EITHER]:
            return all_of([_clause(run[: at - 1]), _clause(run[at:])])
    items = _split(run, _Token(","))
    if not items:
        return NOTHING
    if run[0] == _EITHER and _AND not in run:
        return one_of(_phrase([each for each in item if each != _OR], _OR) for item in items)
    if len(items) > 1 and _OR in items[-1][1:] and not isinstance(items[-1][0], _Token):
        raise WordingError(f"'A, B or C' could mean one of the three. Add brackets, {_EXAMPLE}")
    return _listed(items, _phrase)


def _listed(items: list[_Run], read: Callable[[_Run], Requirement]) -> Requirement:
    """In "A, B, or C", the word before the last item joins them all."""
    words = {item[0] for item in items[1:] if item[0] in (_AND, _OR)}
    if len(words) > 1 or items[0][0] in (_AND, _OR):
        raise WordingError(f"it is not clear what 'and' or 'or' joins. Add brackets, {_EXAMPLE}")
    parts = [read(item[item[0] in words :]) for item in items]
    return one_of(parts) if _OR in words else all_of(parts)


def _phrase(run: _Run, between: _Token | None = None) -> Requirement:
    run = [each for each in run if each != _EITHER]
    parts = [each for each in run if not isinstance(each, _Token)]
    if _AND in run and _OR in run:
        raise WordingError(f"'and' beside 'or' can be read two ways. Add brackets, {_EXAMPLE}")
    takes_turns = all(isinstance(a, _Token) != isinstance(b, _Token) for a, b in pairwise(run))
    if not parts or not (between or (takes_turns and len(run) == 2 * len(parts) - 1)):
        raise WordingError(f"a name, an 'and' or an 'or' is missing. Write it {_EXAMPLE}")
    return one_of(parts) if _OR in (*run, between) else all_of(parts)


def _split(run: _Run, sign: _Token) -> list[_Run]:
    parts: list[_Run] = [[]]
    for each in run:
        if each == sign:
            parts.append([])
        else:
            parts[-1].append(each)
    return [part for part in parts if part]
