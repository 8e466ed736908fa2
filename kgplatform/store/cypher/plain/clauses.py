"""The clauses of a query as it is written, and readable names for its variables."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from textwrap import indent

_LONGEST_NAME = 30
# Cypher's keywords, and the variables that fixed parts of a query declare.
_RESERVED = """
    all and any as asc ascending by call case collect contains count create delete desc descending
    detach distinct else end ends exists false finish foreach in inf infinity insert is limit load
    match merge nan none not null offset on optional or order reduce remove return set shortest
    single skip starts then true union unwind use when where with xor yield
    c0 item m r rank ranked row"""


class Variables:
    """Hands out each name once.

    >>> names = Variables()
    >>> names.new("Side Effect"), names.new("side effect"), names.new("Order"), names.new("3 + 4")
    ('side_effect', 'side_effect2', 'order2', 'node')
    """

    def __init__(self) -> None:
        self._taken = set(_RESERVED.split())

    def new(self, hint: str | None) -> str:
        words = "_".join(re.findall(r"[a-z][a-z0-9]*", (hint or "").lower()))
        name = stem = words[:_LONGEST_NAME].rstrip("_") or "node"
        number = 1
        while name in self._taken:
            number += 1
            name = f"{stem}{number}"
        self._taken.add(name)
        return name


@dataclass
class Clause:
    """`lone_node` is the variable of a MATCH that has one node so far, and can take an edge."""

    text: str
    tests: list[str] = field(default_factory=list)
    lone_node: str | None = None

    def __str__(self) -> str:
        return self.text + ("\nWHERE " + "\n  AND ".join(self.tests) if self.tests else "")


class Clauses(list[Clause]):
    """`before` has subqueries that go first, so that they run once and not for each row."""

    def __init__(self, clauses: Iterable[Clause] = ()) -> None:
        super().__init__(clauses)
        self.before: list[str] = []

    def add(self, text: str, tests: Iterable[str] = ()) -> None:
        self.append(Clause(text, list(tests)))

    def where(self, *tests: str) -> None:
        if tests and not self[-1].text.startswith(("MATCH", "WITH")):
            self.add("WITH *")
        self[-1].tests += tests

    def braced(self, *last: str) -> str:
        """As the body of a subquery: on one line if it is short."""
        lines = [*str(self).split("\n"), *last]
        if len(self) == 1 and len(lines) <= 2:
            return f"{{ {' '.join(lines)} }}"
        body = indent("\n".join(lines), "  ")
        return f"{{\n{body}\n}}"

    def __str__(self) -> str:
        return "\n".join([*self.before, *map(str, self)])


def aliased(value: str, name: str) -> str:
    return value if value == name else f"{value} AS {name}"


def ordering(keys: Iterable[str], limit: int | None = None) -> str:
    """What follows the items of a RETURN or a WITH."""
    listed = ", ".join(dict.fromkeys(keys))
    return (f"\nORDER BY {listed}" if listed else "") + (f"\nLIMIT {limit}" if limit else "")
