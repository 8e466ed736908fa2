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
    tests = [f"{words(each.key)} {compared(each.operator, each.value)}" for each in step.where]
    return _link(step, origin, depth) + (f" (where the {listed(tests)})" if tests else "")


def _link(step: Step, origin: Mention, depth: int | None) -> str:
    types, other = [words(name) for name in step.type_names], origin.text
    way = {"out": "from", "in": "to", "any": "to or from"}[step.direction]
    if depth != 1:
        links = " ".join(filter(None, [" or ".join(f"'{each}'" for each in types), "links"]))
        return f"with a chain of {f'up to {depth} ' if depth else ''}{links} {way} {other}"
    if not types:
        return f"with a link {way} {other}"
    if is_ownership(step, origin.label):
        return f"{'with' if origin.is_counted else 'of'} {other}"
    verb, _, rest = types[0].partition(" ")
    is_in = step.direction == "in"
    # A verb after a long description, as in "that genes that asthma affects regulate", gets lost.
    can_be_verb = is_in or verb == "has" or not re.search(r" (that|whose|with) ", other)
    if len(types) == 1 and step.direction != "any" and can_be_verb:
        be = "is" if origin.is_one else "are"
        if verb == "has" and rest and not is_in:
            return f"that are the {rest} of {other}"
        if verb == "has" and rest and not origin.is_counted:
            return f"whose {rest} is {'' if origin.is_one else 'among '}{other}"
        if rest.split()[-1:] in (["by"], ["of"]):
            role = types[0].removeprefix("is ")
            return f"that are {role} {other}" if is_in else f"that {other} {be} {role}"
        if re.fullmatch(r"is|\w+ed|\w+[^isu]s", verb):
            after_many = f"{_plural_verb(verb)} {rest}".strip()
            if is_in:
                return f"that {after_many} {other}"
            return f"that {other} {types[0] if origin.is_one else after_many}"
    named = " or ".join(f"'{each}'" for each in types)
    return f"with {'an' if named[1] in 'aeiou' else 'a'} {named} link {way} {other}"


def _plural_verb(verb: str) -> str:
    irregular = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
    regular = re.sub(r"(?:(?<=ss|ch|sh)|(?<=x))es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb))
    return irregular.get(verb, regular)
