"""Reads a catalogue's wording of what a course needs: "(CS 125 or ECE 220) and MATH 220"."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from kgplatform.core.requirements import NOTHING, Requirement, all_of, one_of

_SIGN = re.compile(
    r"( \|\| |&&|[()\[\],;|&/\n]|\b(?:and/or|and|or|either|both|(?:any |at least )?one of"
    r"(?: the following(?: courses)?)?)\b:?)",
    re.IGNORECASE,
)
_SAME_AS = {"[": "(", "]": ")", "|": ";", "\n": ";", "&": "and", "&&": "and"}
_SAME_AS |= {"/": "or", "||": "or", "and/or": "or"}
_LEAD_IN = re.compile(r"^pre-?req\w*(\(s\))?:", re.IGNORECASE)
# What a registrar may ask for or accept, and no graph can hold.
_A_GRADE = re.compile(
    r"\(?\b(with )?(an? )?(minimum )?(grade of )?[A-D][+-]? or (better|higher|above)\b( in\b)?\)?"
    r"|\(?\b(with )?(an? )?minimum grade( of)? [A-D]\b[+-]?( in\b)?\)?"
)
_NO_COURSE = re.compile(
    r"(an? |the |its )?(equivalents?( \w+)?|\w+ standing"
    r"|([\w']+ )?(consent|permission|approval)( (of|from) [\w ]+)?)",
    re.IGNORECASE,
)
_CONCURRENT = re.compile(r"\bconcurrent", re.IGNORECASE)
_MOST_PIECES_IN_A_NAME = 15
_DEEPEST = 10
_EXAMPLE = "as in (A or B) and C."


class WordingError(ValueError):
    """The cell has no one meaning. The message says how to write it."""


class _Token(NamedTuple):
    """A sign such as "or", or else a reference to a concept."""

    sign: str
    reference: str = ""


_Run = list[Requirement | _Token]
_AND, _OR, _EITHER, _COMMA = map(_Token, ("and", "or", "either", ","))


class Wording:
    """One cell. What is no course, such as "consent of instructor" or a grade, is `left_out`."""

    def __init__(self, cell: str, is_known: Callable[[str], bool]) -> None:
        self._tokens, self.left_out = list[_Token](), [m[0] for m in _A_GRADE.finditer(cell)]
        is_after_a_gap, self._is_known = False, is_known
        for token in _tokens(_A_GRADE.sub(" ", _LEAD_IN.sub("", cell)), is_known):
            if _NO_COURSE.fullmatch(token.reference) and not is_known(token.reference):
                self.left_out.append(token.reference)
                is_after_a_gap = self._tokens[-1:] not in ([_AND], [_OR])
                del self._tokens[len(self._tokens) - (not is_after_a_gap) :]
            elif token.sign != "both" and not (is_after_a_gap and token in (_AND, _OR)):
                self._tokens.append(self._with_prefix(token))
                is_after_a_gap &= token == _COMMA

    def _with_prefix(self, token: _Token) -> _Token:
        """In "MATH 220 or 221", the second is MATH 221."""
        if (
            token.reference[:1].isdigit()
            and self.references
            and not self._is_known(token.reference)
        ):
            whole = re.sub(r"\d.*", "", self.references[-1]) + token.reference
            return _Token("", whole) if self._is_known(whole) else token
        return token

    @property
    def references(self) -> list[str]:
        return [token.reference for token in self._tokens if token.reference]

    def requirement(self) -> Requirement:
        """Its concepts are references, as the cell writes them."""
        if any(_CONCURRENT.search(each) and not self._is_known(each) for each in self.references):
            raise WordingError("a course may be taken concurrently. Put it under Corequisites.")
        levels: list[_Run] = [[]]
        for token, following in pairwise([*self._tokens, _Token("")]):
            if token.sign == "(" and len(levels) < _DEEPEST:
                levels.append([])
            elif token.sign == ")" and len(levels) > 1:
                run = levels.pop()
                if levels[-1][-1:] == [_EITHER] and following not in (_OR, _COMMA):
                    run.insert(0, levels[-1].pop())  # As in "one of (A, B)".
                inner = _joined(run)
                levels[-1] += [inner] * (inner != NOTHING)
            elif token.sign in ("(", ")"):
                raise WordingError(f"its brackets do not pair up. Write them {_EXAMPLE}")
            else:
                levels[-1].append(token.reference or token)
        if len(levels) > 1:
            raise WordingError(f"a bracket is left open. Close it, {_EXAMPLE}")
        return _joined(levels[0])


def pieces_of(cell: str) -> list[str]:
    """The words between the signs, such as the codes of courses."""
    return [piece.strip(" .") for piece in _SIGN.split(cell)[::2]]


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
            sign = pieces[start].lower().strip(" :")
            yield _EITHER if "one of" in sign else _Token(_SAME_AS.get(sign, sign))
        elif text := pieces[start].strip(" .\t\r"):
            yield _Token("", text)
        start += 1


def _joined(run: _Run) -> Requirement:
    """Semicolons bind least, then commas, then "and" and "or"."""
    clauses = _split(run, _Token(";"))
    return _listed(clauses, _clause) if clauses else NOTHING


def _clause(run: _Run) -> Requirement:
    if _EITHER in run:
        at = run.index(_EITHER)
        before = run[: at - (run[at - 1 : at] == [_AND])]
        if before[-1:] == [_OR]:
            raise WordingError(f"it is not clear what 'or' joins. Add brackets, {_EXAMPLE}")
        return all_of([_clause(before), _any_of(run[at + 1 :])])
    items = _split(run, _COMMA)
    if len(items) > 1 and _OR in items[-1][1:] and not isinstance(items[-1][0], _Token):
        raise WordingError(f"'A, B or C' could mean one of the three. Add brackets, {_EXAMPLE}")
    return _listed(items, _phrase) if items else NOTHING


def _any_of(run: _Run) -> Requirement:
    """What follows "one of" or "either". After its "or", a comma and an "and" end it."""
    for at in range(run.index(_OR) if _OR in run else len(run), len(run)):
        if run[at : at + 2] == [_COMMA, _AND] or run[at : at + 2] == [_AND, _EITHER]:
            return all_of([_any_of(run[:at]), _clause(run[at + 1 + (run[at] == _COMMA) :])])
    options = [each for each in run if not isinstance(each, _Token)]
    goes_on = _OR in run and _COMMA in run[run.index(_OR) :]
    if len(options) < 2 or _AND in run or _EITHER in run or goes_on:
        raise WordingError(f"it is not clear where the choice ends. Write it {_EXAMPLE}")
    return one_of(options)


def _listed(items: list[_Run], read: Callable[[_Run], Requirement]) -> Requirement:
    """In "A, B, or C", the word before the last item joins them all."""
    words = {item[0] for item in items[1:] if item[0] in (_AND, _OR)}
    if len(words) > 1 or items[0][0] in (_AND, _OR):
        raise WordingError(f"it is not clear what 'and' or 'or' joins. Add brackets, {_EXAMPLE}")
    parts = [read(item[item[0] in words :]) for item in items]
    return one_of(parts) if _OR in words else all_of(parts)


def _phrase(run: _Run) -> Requirement:
    parts = [each for each in run if not isinstance(each, _Token)]
    if _AND in run and _OR in run:
        raise WordingError(f"'and' beside 'or' can be read two ways. Add brackets, {_EXAMPLE}")
    if not parts or parts != run[::2] or len(run) % 2 == 0:
        raise WordingError(f"a name, an 'and' or an 'or' is missing. Write it {_EXAMPLE}")
    return one_of(parts) if _OR in run else all_of(parts)


def _split(run: _Run, sign: _Token) -> list[_Run]:
    parts: list[_Run] = [[]]
    for each in run:
        if each == sign:
            parts.append([])
        else:
            parts[-1].append(each)
    return [part for part in parts if part]
