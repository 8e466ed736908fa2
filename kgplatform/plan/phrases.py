"""Turns labels, relationship types, keys and comparisons into everyday words."""

import re
from dataclasses import dataclass, replace
from datetime import date

from kgplatform.plan.tree import OPPOSITE, Step

_COMPARISONS = {
    "=": "is",
    "<>": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "IN": "is one of",
    "HAS": "includes",
    "MISSING": "is missing",
}
_DATE_COMPARISONS = {
    "<": "is before",
    "<=": "is no later than",
    ">": "is after",
    ">=": "is no earlier than",
}
_QUANTITIES = {
    "=": "exactly",
    "<>": "other than",
    "<": "fewer than",
    "<=": "at most",
    ">": "more than",
    ">=": "at least",
}
_IRREGULAR_PLURALS = {"person": "people", "child": "children", "man": "men", "woman": "women"}
# What a type's first word shows. "Acted in" is something done, but "located in" needs "is".
_VERB = re.compile(r"is|\w+ed|\w+[^isu]s|wrote|bought|sold|made|won|sent|paid|took|taught|built")
_STATE = re.compile(
    r"is .+|.*(ss|[^s]) (by|of)|(in|on|at)( \w+)?|(born|made|held|party|similar|next) \w\w"
    r"|(locat|involv|bas|marri|relat|connect|associat|enroll|list|contain|includ|stor|us)ed \w+"
)
_MUTUAL = re.compile(r"knows|resembles|borders|friend of|(married|similar|related) to|.+ with")
_PREPOSITION = re.compile(r"(.+ )?(in|on|at|to|of|for|from|with|into|as|about|under|over|through)")
_UNSAID = {"interacts": "with", "associates": "with", "covaries": "with", "participates": "in"}


@dataclass(frozen=True)
class Mention:
    """The words for the nodes at one end of a step. `is_counted` is as in "two albums"."""

    text: str
    label: str | None = None
    is_one: bool = False
    is_counted: bool = False


def words(name: str) -> str:
    """
    >>> words("BillingCountry"), words("ACTED_IN"), words("Singer_ID")
    ('billing country', 'acted in', 'singer id')
    """
    return re.sub(r"_+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name).strip().lower()


def noun(label: str | None) -> str:
    return words(label) if label else "node"


def plural(singular: str) -> str:
    """
    >>> [plural(each) for each in ("city", "address", "sales person", "orders")]
    ['cities', 'addresses', 'sales people', 'orders']
    """
    start, space, last = singular.rpartition(" ")
    if last in _IRREGULAR_PLURALS:
        return start + space + _IRREGULAR_PLURALS[last]
    if re.search(r"(ss|us|x|ch|sh)$", last):
        return f"{singular}es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", singular).removesuffix("s") + "s"


def listed(items: list[str], conjunction: str = "and") -> str:
    *first, last = items or ["nothing"]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def compared(operator: str, value: object) -> str:
    """The end of a sentence about a value, such as "is above 5"."""
    phrases = _COMPARISONS | (_DATE_COMPARISONS if isinstance(value, date) else {})
    phrase = phrases.get(operator, operator.lower())
    if isinstance(value, tuple):
        return f"is {listed(list(map(str, value)), 'or')}"
    return phrase if value is None else f"{phrase} {value}"


def comparison(name: str, operator: str, value: object) -> str:
    """A test of a property. A key that is no noun is quoted.

    >>> comparison("age", ">", 5), comparison("born", "<", 1999), comparison("is open", "=", True)
    ('age is above 5', "'born' is below 1999", "'is open' is true")
    """
    name = f"'{name}'" if re.fullmatch(r"\w{2,}[^e]ed( (at|on))?|born|(is|has) .+", name) else name
    return f"{name} {compared(operator, str(value).lower() if isinstance(value, bool) else value)}"


def counted(operator: str, number: object, label: str | None) -> Mention:
    """Such as "more than 2 albums"."""
    if (operator, number) in ((">", 0), ("<>", 0)):
        operator, number = ">=", 1
    amount = f"{_QUANTITIES.get(operator, operator)} {number}"
    if (operator, number) in (("=", 0), ("<=", 0), ("<", 1)):
        amount, number = "no", 0
    nodes = noun(label) if number == 1 else plural(noun(label))
    return Mention(f"{amount} {nodes}", label, number == 1, is_counted=True)


def reverse(step: Step, label: str | None) -> Step:
    """The same edges, followed back to nodes with `label`."""
    return replace(step, direction=OPPOSITE[step.direction], label=label, noun=None)


def is_ownership(step: Step, origin: str | None) -> bool:
    """Whether the type only repeats the label at its end, as HAS_ARTIST does."""
    end = {"out": step.label, "in": origin}.get(step.direction)
    types = [words(name) for name in step.type_names]
    return bool(end) and step.label != origin and types == [f"has {noun(end)}"]


def linked(step: Step, origin: Mention, depth: int | None = 1) -> str:
    """What to say after "the movies", of those that `step` leads to from `origin`.

    >>> linked(Step("ACTED_IN"), Mention("Ada")), linked(Step("treats", "in"), Mention("asthma"))
    ('that Ada acted in', 'that treat asthma')
    """
    tests = [comparison(words(each.key), each.operator, each.value) for each in step.where]
    return _link(step, origin, depth) + (f" (where the {listed(tests)})" if tests else "")


def type_names(step: Step) -> str:
    """The types as the graph spells them, in quotes if they could pass for words."""
    return " or ".join(name if name.isupper() else f"'{name}'" for name in step.type_names)


def _link(step: Step, origin: Mention, depth: int | None) -> str:
    if depth == 1 and is_ownership(step, origin.label):
        return f"{'with' if origin.is_counted else 'of'} {origin.text}"
    if depth == 1 and len(step.type_names) == 1 and (clause := _as_clause(step, origin)):
        return clause
    named, way = type_names(step), "from" if step.direction == "out" else "to"
    if depth != 1:
        chain = "a chain of " + f"up to {depth} " * bool(depth) + f"{named} links".lstrip()
        return f"{'joined by' if step.direction == 'any' else 'with'} {chain} {way} {origin.text}"
    if step.direction == "any":
        return f"linked {f'by {named} ' if named else ''}to {origin.text}"
    article = "an" if re.match("'?[aeiou]", named.lower()) else "a"
    return " ".join(filter(None, ["with", article, named, "link", way, origin.text]))


def _as_clause(step: Step, origin: Mention) -> str | None:
    """A step's one type as a verb or a state, if it reads as one."""
    other, target = origin.text, step.label if step.direction == "out" else origin.label
    phrase = words(re.sub(r"_[A-Z]+[a-z]>?[A-Z]+$", "", step.type_names[0]))  # As in TREATS_CtD.
    if not phrase.startswith("has "):
        phrase = phrase.removesuffix(f" {noun(target)}")  # As in LIKES_MOVIE.
    phrase = f"{phrase} {_UNSAID[phrase]}" if phrase in _UNSAID else phrase
    if step.direction == "any" and not _MUTUAL.fullmatch(phrase):
        return None
    verb, _, rest = phrase.partition(" ")
    is_out = step.direction == "out"
    if verb == "has" and rest:
        if is_out:
            return f"that are the {rest} of {other}"
        among = "" if origin.is_one else "among "
        return None if origin.is_counted else f"whose {rest} is {among}{other}"
    if is_out and verb.endswith("ed") and rest == "by":
        return f"that {verb} {other}"
    # A verb after a long description, as in "that genes that asthma affects regulate", gets lost.
    if is_out and re.search(r" (that|whose|with|named|by) ", other):
        done = re.sub(r"(at|us|iz|c|ir|ud|ag|ess)es$|(eat|ct|nt|ain)s$", r"\1\2ed", phrase)
        return f"{done} by {other}" if done.endswith("ed") and not rest else None
    if _STATE.fullmatch(phrase):
        state, be = phrase.removeprefix("is "), "is" if origin.is_one else "are"
        of_many = re.sub(r"^(friend|parent|\w+[eo]r) of$", r"\1s of", state)
        return f"that {other} {be} {state}" if is_out else f"that are {of_many} {other}"
    if _VERB.fullmatch(verb) and (not rest or _PREPOSITION.fullmatch(rest)):
        of_many = f"{_plural_verb(verb)} {rest}".strip()
        if is_out:
            return f"that {other} {phrase if origin.is_one else of_many}"
        return f"that {of_many} {other}"
    return None


def _plural_verb(verb: str) -> str:
    irregular = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
    regular = re.sub(r"(?:(?<=ss|ch|sh)|(?<=x))es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb))
    return irregular.get(verb, regular)
