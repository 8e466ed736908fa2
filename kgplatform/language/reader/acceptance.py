"""Decides whether the likeliest reading is sure enough to be the answer."""

import math
import re
from collections.abc import Container, Mapping
from typing import Any

from kgplatform.language.english import dictionary
from kgplatform.language.english.spelling import folded, numberless
from kgplatform.language.english.words import COMMON_WORDS, has_a_loose_pronoun, refers_back
from kgplatform.language.logistic import probability
from kgplatform.language.reader import literals
from kgplatform.language.reader.catalog import Item
from kgplatform.language.reader.conditions import TEXT_TESTS
from kgplatform.language.reader.grammar import STUDY_FORMS
from kgplatform.language.reader.links import SYNONYM, Linked, Tie
from kgplatform.language.reader.mentions import FEMALE, MALE, Mention, Span
from kgplatform.language.reader.readings import Reading
from kgplatform.plan import Table
from kgplatform.plan.evidence import Evidence

_LEAST_CHANCE = 0.25
_SURE_OF_NO_ANSWER = 0.6
_NEGATION = re.compile(r"not|no|never|without|except|excluding|\w+n['\u2019]t")
_NEGATED_WORDS = 3
_A_DEPENDENCY = re.compile(r"depend|requi|need|prece|before|prior|build")
_ONE_NUMBER = re.compile(
    r"how many(?!.*\b(each|every|per|by|all|and)\b).* (does|has|did) ", re.IGNORECASE
)
_PLAIN_OPERATORS = ("=", "between", "exists", "them", "true", "present", *TEXT_TESTS)


def objection(reading: Reading, linked: Linked, kind: str, narrowing: Container[str]) -> str:
    """Why the reading cannot be the answer, however likely it is."""
    question = linked.question.text
    # Questions about a course are full of negations that only stress the depth.
    negations = [] if kind == "course" else _unmet_negations(reading, linked)
    if dropped := _left_out(reading, linked, narrowing) + negations:
        return f"no reading has a place for '{dropped[0]}'"
    if _counts_in_parts(reading, question):
        return "it may ask for a total, or for each one's own number"
    sketch = reading.found.sketch
    # In "what do they need before Limit", they are any students.
    is_loose = has_a_loose_pronoun(question) and not (kind == "course" and any(sketch.spans()))
    if (is_loose or refers_back(question)) and all(t.operator != "them" for t in sketch.tests):
        return "it seems to follow an earlier answer. Name what you mean, or ask 'which of them'"
    return ""


def is_sure(reading: Reading, linked: Linked, kind: str, settings: Mapping[str, Any]) -> bool:
    """Whether the reading passes the threshold for this `kind` of graph."""
    if reading.evidence.status != "answered":  # To say why there is no answer risks little.
        return reading.chance >= _SURE_OF_NO_ANSWER
    found = features(reading, linked, kind, settings["harmless"])
    return bool(found) and probability(found, settings["weights"]) >= settings["thresholds"][kind]


def features(
    reading: Reading, linked: Linked, kind: str, harmless: Container[str]
) -> dict[str, float]:
    """What tells a right reading from a wrong one. Empty if it is too unlikely to consider.

    training/ fits a weight to each, and another for this kind of graph. `harmless` words are those
    that answerable questions often have to no purpose, such as "please".
    """
    if reading.chance < max(_LEAST_CHANCE, 2 * reading.rival, reading.decline):
        return {}
    sketch, evidence, words = reading.found.sketch, reading.evidence, linked.words
    chance = min(max(reading.chance, 0.005), 0.995)
    unused = _unused_words(reading, linked)
    strange = [place for place in unused if words[place] not in harmless]
    if _is_of_a_student(reading):  # A capital there is mostly the student's name, or a day's.
        strange = [place for place in strange if not linked.question.words[place].istitle()]
    terms = [term.item for term in sketch.terms if term.item.owner]
    implied = {term.item for term, _ in sketch.order}  # By a superlative, as a name is by "which".
    terms = [item for item in terms if item not in implied and "naming" not in item.traits]
    hops = max(len(term.variable.lineage) for term in sketch.terms)
    found = {
        "always": 1,
        "odds": math.log(chance / (1 - chance)),
        "rival": math.sqrt(reading.rival),
        "decline": math.sqrt(reading.decline),
        "has a note": reading.has_guesses,
        "unmet negation": bool(_unmet_negations(reading, linked)),
        "unused values": min(2, len(_unused(reading, linked, "exact"))),
        "finds nothing": (not evidence.rows or _is_zero(evidence)) and not sketch.roles,
        "unused names": min(
            2, sum(linked.links[place, :, Tie.WHOLE_NAME].max() > 0 for place in unused)
        ),
        "strange words": min(2, len(strange)),
        "weakest property": min((_support(item, linked) for item in terms), default=1),
        "is table": isinstance(evidence.plan.select, Table) if evidence.plan else 0,
        "items": math.log(len(linked.items)),
        "ranking": bool(sketch.order),
        "hops": hops,
        "far ranking": bool(sketch.order) and hops > 2,
    }
    return found | {f"{kind}: {name}": value for name, value in found.items()}


def _left_out(reading: Reading, linked: Linked, narrowing: Container[str]) -> list[str]:
    """The parts of the question that the reading has no place for, and that surely matter.

    `narrowing` words, such as "famous", are adjectives that mostly make a question unanswerable.
    """
    question, used = linked.question, reading.found.used
    # What a student can start is the same "today" as ever, and "only" what they name is known.
    is_of_a_student = _is_of_a_student(reading)
    kinds = ("number", "quoted", *["date"] * (not is_of_a_student))
    found = [each for kind in kinds for each in _unused(reading, linked, kind)]
    texts = [question[each.span] for each in found]
    # "At least one" and "both of the two" add nothing.
    texts = [t for t in texts if literals.number(t) != 1 and t.lower() not in ("two", "zero", "0")]
    named = [each.span for each in linked.mentions if each.item and each.item.kind == "label"]
    names = [each.span for each in _unused(reading, linked, "exact")]
    texts += [question[span] for span in names if _is_surely_a_name(question[span], span)]
    texts += [question[s] for s in names if s in named and _is_in_a_list(s, reading, linked)]
    unused = _unused_words(reading, linked)
    has_a_course = any(_A_DEPENDENCY.search(item.words[0]) for item in linked.items)
    starts = [span.first for span in reading.found.sketch.spans() if span in named]
    for place, word in enumerate(question.words):
        is_narrowing = word.lower() in narrowing and place in unused
        is_narrowing |= word.lower() == "only" and place + 1 in starts and not is_of_a_student
        is_dropped = not used[place] and (is_narrowing or not folded(word).isascii())
        # "Men" is a part of "department", which does not account for it.
        is_of_one_sex = numberless(word.lower()) in (*FEMALE, *MALE)
        is_of_a_course = word.lower().startswith("prereq") and not has_a_course
        must_be_placed = is_of_one_sex or is_of_a_course
        if is_dropped or (must_be_placed and not _has_a_place(place, reading, linked)):
            texts.append(word)
    placed = {question[span].lower() for span in reading.found.sketch.spans()}
    return [text for text in texts if text.lower() not in placed or literals.number(text)]


def _is_surely_a_name(text: str, span: Span) -> bool:
    """Whether words that spell a stored value cannot be there by chance."""
    is_a_word = len(text) < 4 or dictionary.entries(text.lower())
    return not is_a_word or (span.first > 0 and not text.islower())


def _counts_in_parts(reading: Reading, question: str) -> bool:
    """Whether one number is asked of one thing, and the reading gives a number for each part."""
    plan, rows = reading.evidence.plan, reading.evidence.rows
    return bool(plan and plan.returns == "values" and len(rows) > 1 and _ONE_NUMBER.match(question))


def _is_of_a_student(reading: Reading) -> bool:
    return "known" in STUDY_FORMS.get(reading.found.sketch.form, ())


def _is_in_a_list(span: Span, reading: Reading, linked: Linked) -> bool:
    """Whether only a comma or an "and" parts a name from one that a student knows or has missed."""
    for _, other in reading.found.sketch.roles:
        first, second = sorted((span, other))
        if set(linked.words[first.last + 1 : second.first]) <= {",", "and", "&", "or", "the"}:
            return True
    return False


def _has_a_place(place: int, reading: Reading, linked: Linked) -> bool:
    """Whether a word is in a value of the sketch, or is a word of one of its items."""
    sketch = reading.found.sketch
    items = (item for item in sketch.items if item in linked.items)
    is_named = any(linked.links_to(item)[place, : Tie.PART_OF_A_WORD].any() for item in items)
    return is_named or any(place in span.places for span in sketch.spans())


def _unmet_negations(reading: Reading, linked: Linked) -> list[str]:
    """Words such as "not" just before a part of a sketch that negates nothing."""
    sketch, words, used = reading.found.sketch, linked.words, reading.found.used
    may_negate = (t.operator not in _PLAIN_OPERATORS or t.term.is_aggregate for t in sketch.tests)
    is_negated = any(clause.is_negated for clause in sketch.clauses)
    if is_negated or any(may_negate) or sketch.order or sketch.reach.without:
        return []
    return [
        word
        for place, word in enumerate(words)
        if _NEGATION.fullmatch(word) and not used[place]
        if {"only", "just", "of", ".", ","}.isdisjoint(words[place + 1 : place + 2])
        if words[place - 1] != "or" and used[place + 1 : place + 1 + _NEGATED_WORDS].any()
    ]


def ambiguity(reading: Reading, linked: Linked, *, gave_ids: bool = False) -> str:
    """Why the question could as well be about another label, if it could."""
    sketch, words = reading.found.sketch, linked.question.words
    for test in (test for test in sketch.tests if "naming" in test.term.item.traits and test.spans):
        span, label = test.spans[0], test.term.item.holder
        items = (each.item for each in linked.mentions if each.span == span and each.item)
        labels = sorted({label.name, *(item.holder.name for item in items if item.is_identity)})
        beside = slice(max(0, span.first - 1), span.last + 2)
        is_told = gave_ids or linked.names(label, beside)
        is_told |= not {"named", "called", "titled", "name", '"'}.isdisjoint(words[beside])
        if len(labels) > 1 and test.term.item.owner and not is_told:
            return f"'{linked.question[span]}' is a name under {' and '.join(labels)}. Say which."
    for term in (term for term in sketch.columns if term.item.owner in linked.items):
        item, label = term.item, term.item.holder
        twins = [i for i in linked.items if i.name == item.name and i.owner in sketch.items]
        is_plain = not item.traits & {"naming", "key", "foreign key"} and not term.function
        if is_plain and len(twins) > 1 and not linked.names(label):
            return (
                f"{' and '.join(i.holder.name for i in twins)} each have a {item.name}. Say which."
            )
    return ""


def _unused(reading: Reading, linked: Linked, kind: str) -> list[Mention]:
    """The mentions that the sketch does not use. A number or a date must be used whole."""
    used, is_whole = reading.found.used, kind in ("number", "date")

    def is_used(mention: Mention) -> bool:
        words = {place: linked.words[place] for place in mention.span.places}
        needed = [place for place, w in words.items() if w[0].isalnum() and w not in COMMON_WORDS]
        return bool(used[needed].all() if is_whole else used[list(words)].any())

    unused = (each for each in linked.mentions if each.kind == kind and not is_used(each))
    return list({mention.span: mention for mention in unused}.values())


def _unused_words(reading: Reading, linked: Linked) -> list[int]:
    """The words that are neither used nor near in meaning to anything that the sketch has."""
    items = [
        linked.items.index(item) for item in reading.found.sketch.items if item in linked.items
    ]
    nearness = linked.links[:, items, Tie.NEAR_A_WORD].max(1)
    return [
        place
        for place, word in enumerate(linked.words)
        if word.isalpha() and word not in COMMON_WORDS
        if not reading.found.used[place] and nearness[place] < SYNONYM
    ]


def _support(item: Item, linked: Linked) -> float:
    """How strongly any word is linked to an item, from 0 to 1."""
    return float(linked.links_to(item)[:, : Tie.VALUE + 1].max())


def _is_zero(evidence: Evidence) -> bool:
    return evidence.value == 0 and not isinstance(evidence.value, bool)
