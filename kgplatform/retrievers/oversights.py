"""Checks a model's answer against its question, and chooses among several tries.

A small model often leaves out a name, a "not" or a "most". Shown its own reply, it repeats it, so
it is asked afresh, with advice, and the try with the fewest oversights is the answer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kgplatform.language.english.words import COMMON_WORDS
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers.hints import Hints

EDGES = "edges"
MOST_TRIES = 3

_NAME = "_name_"
_NEGATED_WORDS = 4
_HOW_MANY = re.compile(
    r"(?<!and )\bhow many\b|^\W*(count|(what is |what.s )?(the )?(total )?number of)\b"
)
_OF_NUMBERS = re.compile(r"\b(many|much|number|count\w*|total|tally|size|amount|no\.)|#")
_NEGATION = re.compile(
    r"\b((?<!or )not(?! only| just)|no(?!\.| of\b)|never|none"
    r"|without|except|exclud\w+|ignoring|besides|non"
    r"|(apart|aside) from|other than|(leav\w+|left) out)\b|n['\u2019]t\b"
)
# With one of these, a question may need a negation that it does not spell out.
_CONTRAST = re.compile(
    r"\b(other|else|different|same|only|but|outside|yet|"
    r"missing|empty|lack\w*|zero|un\w+|\w+less|neither|nor|nobody|nothing|minus|omit\w*|fail\w*)\b"
)
_EXTREME = re.compile(
    r"(?<!\bat )\b(most|least|fewest|(high|low|larg|small|bigg|great|long|short|old|young)est"
    r"|earliest|latest|top|maximum|minimum)\b(?! (path|route|chain))"
)
_SORTING = re.compile(r"\b(order|sort|rank|descending|ascending|first\b|from \w+ to)")
_ASKED_FOR = re.compile(
    r"\b(?:which|what|how many|number of|list|show|count|name|give)"
    r"(?: (?:the|all|different|other|direct|(?:kinds?|types?) of))* ([\w-]+)(?: (\w+))?"
)
_EDGE_WORD = re.compile(r"(edge|relation|relationship|link|connection|tie)s?")
_NUMBER = re.compile(r"(?<![\w.,/:-])(?!1\b)\d+(?![\w,/:-]|\.\d)")


@dataclass(frozen=True)
class Gist:
    """What a plan or a query does. `text` has its names, values, types and keys.

    `gives` is the label of the nodes that it lists or counts, `EDGES`, or else empty. One that
    `compares` by size may need no negation for a "not", as in "not older than 40". One that
    `spares_one` node may do so for a "not", or unasked.
    """

    text: str
    negates: bool
    ranks: bool
    compares: bool
    spares_one: bool
    gives: str = ""


@dataclass(frozen=True)
class Oversight:
    """`fault` is for the user and `advice` for the model. One that `is_grave` is no answer."""

    fault: str
    advice: str
    is_grave: bool = True


_NOTHING = Oversight("The query found nothing.", "An earlier try found nothing.")


class Tries:
    """The answers that a model has given to one question."""

    def __init__(self, question: str, hints: Hints) -> None:
        self._words, self._hints = question.lower(), hints
        # A name such as "No Country" is none of the question's own words.
        for phrase in hints.sure:
            self._words = re.sub(rf"(?<!\w){re.escape(phrase.lower())}(?!\w)", _NAME, self._words)
        self._made: list[tuple[list[Oversight], Gist, Evidence]] = []

    def add(self, evidence: Evidence, gist: Gist) -> str:
        """Advice for another try. It is empty if this one has no oversight, or was made before."""
        found = list(_things_left_out(self._words, self._hints, gist.text.casefold()))
        if COMMON_WORDS.intersection(re.findall(r"\w\w+", self._words)):  # It is English.
            found += _wrong_forms(self._words, self._hints, gist, evidence)
        found += [_NOTHING] if _is_empty(evidence) else []
        is_repeated = any(gist == earlier for _, earlier, _ in self._made)
        self._made.append((found, gist, evidence))
        if is_repeated and all(each is _NOTHING or not each.is_grave for each in found):
            return ""
        return " ".join(each.advice for each in found)

    def best(self) -> Evidence | None:
        if not self._made:
            return None
        found, _, evidence = min(self._made, key=lambda made: _weight(made[0]))
        is_repeated = sum(each == evidence for _, _, each in self._made) > 1
        if found == [_NOTHING] and is_repeated and _is_a_number(evidence.value):
            return evidence  # It is a count of zero.
        note = " ".join([evidence.note, *(each.fault for each in found)]).strip()
        if not any(each.is_grave for each in found):
            return replace(evidence, note=note)
        is_absent = found == [_NOTHING] or any(_absent(n) in found for n in self._hints.unknown)
        return Evidence(
            status="not_found" if is_absent else "failed", note=note, cypher=evidence.cypher
        )


def asks_how_many(question: str) -> bool:
    return bool(_HOW_MANY.search(question.lower()))


def _weight(found: list[Oversight]) -> float:
    """A try that rightly finds nothing must not lose to one that drops a condition."""
    return 0.5 if found == [_NOTHING] else sum(3 if each.is_grave else 1 for each in found)


def _things_left_out(words: str, hints: Hints, text: str) -> Iterator[Oversight]:
    for phrase, meanings in hints.sure.items():
        if not any(str(each).casefold() in text for each in (phrase, *(m.value for m in meanings))):
            # A value in lower case may be just a word, as in "credit card".
            is_meant = bool(meanings[0].node) or not phrase.islower()
            yield _left_out(str(meanings[0].value), is_grave=is_meant)
    yield from (_absent(name) for name in hints.unknown if name.casefold() not in text)
    given = {float(each) for each in re.findall(r"\d+(?:\.\d+)?", text)}
    yield from (_left_out(n) for n in _NUMBER.findall(words) if given.isdisjoint(_forms(int(n))))
    for item in dict.fromkeys(hints.items.values()):
        # A name or a key may be reached through its node, and a vocabulary's words are not stored.
        is_optional = item.hops or item.factors or item.traits & {"naming", "key", "foreign key"}
        if item.kind != "label" and not is_optional and item.name.casefold() not in text:
            yield _left_out(item.name, is_grave=False)


def _forms(number: int) -> list[float]:
    """ "More than 2" may be "3 or more", and "2 thousand" or "2%" has other digits."""
    return [number - 1, number + 1, number / 100, *(number * 10**n for n in (0, 2, 3, 6, 9))]


def _wrong_forms(words: str, hints: Hints, gist: Gist, answer: Evidence) -> Iterator[Oversight]:
    if (negation := _NEGATION.search(words)) and not (gist.negates or gist.spares_one):
        negated = re.findall(r"\w+", words[negation.end() :])[:_NEGATED_WORDS]
        is_grave = not gist.compares and not {_NAME, *hints.items}.isdisjoint(negated)
        yield Oversight(_left_out(negation[0]).fault, 'Use "not" or "<>".', is_grave)
    if gist.negates and not (negation or _CONTRAST.search(words)):
        yield Oversight("The model left things out unasked.", 'Do not use "not".')
    extreme = _EXTREME.search(words)
    # The word may be part of a property's name, or only say which way to sort.
    if extreme and not (gist.ranks or extreme[0] in hints.items or extreme[0] in gist.text.lower()):
        advice, is_grave = "Put them in order, with a limit.", not _SORTING.search(words)
        yield Oversight(_left_out(extreme[0]).fault, advice, is_grave)
    cells = [answer.value, *(cell for row in answer.rows for cell in row)]
    if asks_how_many(words) and not any(map(_is_a_number, cells)):
        yield Oversight("The model gave a list, and not a count.", "Give a count.")
    if gist.gives and _is_a_number(answer.value) and not _OF_NUMBERS.search(words):
        yield Oversight("The model gave a count, and not a list.", "List them.")
    if gist.gives and (wanted := _asked_for(words, hints)) and wanted != gist.gives:
        yield Oversight(f"The model gave {gist.gives}, and not {wanted}.", f"Give {wanted}.")


def _is_a_number(cell: object) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _asked_for(words: str, hints: Hints) -> str:
    """The label after "which" or "list", or `EDGES`, if the question has one there."""
    match = _ASKED_FOR.search(words)
    word, following = match.groups("") if match else ("", "")
    if not (item := hints.items.get(word)):
        return EDGES if _EDGE_WORD.fullmatch(word) else ""
    # In "which farm owners" and "the farm acres", the first word only describes the second.
    second = hints.items.get(following, item)
    may_be_a_noun = following.endswith("s") and following not in COMMON_WORDS
    may_be_a_noun |= second is not item and second.kind == "label"
    is_the_head = word.endswith("s") or not may_be_a_noun
    return item.name if item.kind == "label" and is_the_head and not second.owner else ""


def _left_out(words: str, *, is_grave: bool = True) -> Oversight:
    return Oversight(f"The model took no account of '{words}'.", f'Use "{words}".', is_grave)


def _absent(name: str) -> Oversight:
    missing = f"The graph has nothing called '{name}'."
    return Oversight(missing, missing)


def _is_empty(evidence: Evidence) -> bool:
    if isinstance(evidence.value, bool):
        return False
    cells = [cell for row in evidence.rows for cell in row if cell is not None]
    return not (evidence.nodes or evidence.edges or evidence.value or any(c != 0 for c in cells))
