"""Fills a phrasing's slots with names and values, written as people type them."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from random import Random

from kgplatform.language.english.spelling import is_short_for
from kgplatform.language.reader.catalog import Catalog, Item

_SMALL = ["two", "three", "four", "five", "six", "ten"]
_DAYS = ["%Y-%m-%d", "%d/%m/%Y", "%B %-d, %Y", "%-d %B %Y", "%-d %b %Y"]
_PERIODS = ["%Y", "%Y", "%B %Y", "%b %Y", "%Y-%m"]
_RELATIVE = ["last year", "this year", "last month", "this month", "the last 30 days", "last week"]
_OPENING = re.compile(
    r"^(please )?(what (is|are|was|were)|show( me)?|list|find|give( me)?|return|tell me)"
    r"( all)? the ",
    re.IGNORECASE,
)


class Filler:
    """`strangers` are names that the graph does not have, or has in other words."""

    def __init__(self, catalog: Catalog, random: Random, strangers: Sequence[str] = ()) -> None:
        self._catalog, self._random, self._strangers = catalog, random, strangers

    def text(self, item: Item | None, operator: str, word_before: str) -> str:
        random = self._random
        if item is None:
            small = [random.choice(_SMALL), str(random.choice([2, 3, 4, 5, 5, 10, 12, 20]))]
            return "one" if operator != "top" and random.random() < 0.1 else random.choice(small)
        if item.kind == "date":
            return self._date(operator, word_before)
        if item.kind == "time":
            hour = random.randint(1, 11)
            return random.choice([f"{hour}pm", f"{hour + 10}:30", f"{hour}:15 am"])
        if item.kind == "number":
            return self._number(item)
        value = str(random.choice(item.values or [random.randint(1, 9999)]))
        if operator in ("contains", "starts", "ends"):
            words = value.split()
            part = {"starts": words[0], "ends": words[-1]}.get(operator, random.choice(words))
            return part if any(map(str.isalnum, part)) else value
        if (others := self._catalog.aliases.get(value)) and random.random() < 0.4:
            value = random.choice(others)
        elif self._strangers and value.isupper() and random.random() < 0.25:
            value = self._spelt_out(value)
        return self._as_typed(value, item) if item.kind == "label" else self._cased(value)

    def _as_typed(self, name: str, item: Item) -> str:
        random, words, chance = self._random, name.split(), self._random.random()
        if chance < 0.10:
            name = self._slipped(name)
        elif chance < 0.13 and self._strangers:
            name = f"{random.choice(self._strangers).split()[0]} {name}"
        elif chance < 0.27:
            other = str(random.choice(item.values or [name]))
            blend = name[: len(name) // 2 + 1] + other[len(other) // 2 :]
            name = random.choice(self._strangers or [blend])
        elif chance < 0.32 and len(words) > 1:
            initials = "".join(word[0] for word in words).upper()
            name = random.choice([" ".join(words[1:]), " ".join(words[:-1]), initials])
        elif chance < 0.36 and self._strangers and name[-1].isalpha():
            name = name[:-1] if name.endswith("s") else f"{name}s"
        return self._cased(name if any(map(str.isalnum, name)) else " ".join(words))

    def _spelt_out(self, code: str) -> str:
        """A word that a category's code could be short for."""
        words = (word for name in self._strangers for word in name.split())
        return next((word for word in words if is_short_for(code, word)), code)

    def _cased(self, text: str) -> str:
        return text.lower() if self._random.random() < 0.3 else text

    def _slipped(self, text: str) -> str:
        if not (places := [m.start() + 1 for m in re.finditer(r"(?=[a-z]{4})", text)]):
            return text
        at = self._random.choice(places)
        middle = self._random.choice(
            [text[at + 1] + text[at], text[at], text[at] + text[at : at + 2]]
        )
        return text[:at] + middle + text[at + 2 :]

    def _number(self, item: Item) -> str:
        value = self._random.choice(item.values or [10])
        if value != int(value):
            return str(value)
        return (
            f"{int(value):,}" if value > 9999 and self._random.random() < 0.3 else str(int(value))
        )

    def _date(self, operator: str, word_before: str) -> str:
        random = self._random
        day = date(1995, 1, 1) + timedelta(random.randrange(11_000))
        if operator == "year":
            return str(day.year)
        if word_before != "on" and operator != "between" and random.random() < 0.2:
            return random.choice(_RELATIVE)
        formats = {"on": _DAYS, "in": _PERIODS, "during": _PERIODS}.get(word_before)
        return day.strftime(random.choice(formats or _DAYS + _PERIODS))


def shortened(question: str, random: Random) -> str:
    question = _OPENING.sub("", question).rstrip("?. ")
    return re.sub(r"\bthe ", "", question) if random.random() < 0.5 else question


def roughened(question: str, random: Random) -> str:
    """The same question as a hurried person would type it."""
    question = shortened(question, random) if random.random() < 0.5 else question
    if random.random() < 0.6:
        question = re.sub(r"(?<!\w)[\"']|[\"'](?!\w)", "", question)
    return question.lower().rstrip("?. ")
