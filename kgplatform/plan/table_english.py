"""Words a table as one English sentence, and heads its columns."""

from calendar import month_name
from collections.abc import Iterable
from dataclasses import replace

from kgplatform.plan import phrases
from kgplatform.plan.phrases import Mention, compared, comparison, listed, noun, plural, words
from kgplatform.plan.table import (
    Aggregate,
    AnyOf,
    Arithmetic,
    Condition,
    Field,
    Join,
    Order,
    Table,
    Test,
    Value,
    Without,
    fields_in,
    is_node,
)
from kgplatform.plan.tree import All, Anchor, NodeSet, Step, describe

_FUNCTIONS = {"sum": "total", "avg": "average"}
_NO_NODE = -1
_ORDINALS = ("", "other ", "third ", "fourth ")


def headings(table: Table) -> tuple[str, ...]:
    """A heading for each column, such as "average total". No two are the same."""
    wording = _Wording(table, table.joins, is_heading=True)
    names = [
        wording.value(
            each, min(_nodes_in(each), default=0) if isinstance(each, Aggregate) else None
        )
        for each in table.columns
    ]
    if len(set(names)) < len(names):
        names = [wording.value(each, _NO_NODE) for each in table.columns]
    return tuple(
        f"{name} {names[:i].count(name) + 1}" if name in names[:i] else name
        for i, name in enumerate(names)
    )


@describe.register
def visit_table(table: Table) -> str:
    wording = _Wording(table, table.joins)
    subject, value = wording.subject, wording.value
    is_per_node = Field(subject) in table.keys and _nodes_in(*table.keys) == {subject}
    # "People who acted in more than 2 movies" says a test of a count where the movies come up.
    is_inline = is_per_node and len(table.having) == 1 and wording.counts_neighbours(*table.having)
    counts, having = (table.having, ()) if is_inline else ((), table.having)
    tests: list[Test] = [Condition(Field(0), "IN", table.source), *table.where, *counts]
    nodes = wording.mention(subject, None, tests).text

    aggregates = [column for column in table.columns if isinstance(column, Aggregate)]
    is_summary = bool(aggregates) and not (is_per_node and len(aggregates) < len(table.columns))
    own: list[Value] = [each for each in table.columns if each not in aggregates]
    own = [*aggregates] if is_summary else [v for v in own if _nodes_in(v) == {subject}] or own
    others = [] if is_summary else [each for each in table.columns if each not in own]
    if own == [Field(subject)]:
        sentence = wording.definite(nodes)
    elif own == [Aggregate("count", Field(subject))]:
        sentence = f"the number of {nodes.removeprefix('the ')}"
    else:
        names = ["name" if each == Field(subject) else value(each) for each in own]
        is_per_value = table.is_grouped and not (table.groups or Field(subject) in table.keys)
        if not is_summary and (table.distinct or is_per_value):
            names = [f"different {listed(list(map(plural, names)))}"]
        sentence = f"the {listed(names)} of {nodes}"

    parts = [sentence]
    if others:
        parts.append(f"each with the {listed(list(map(value, others)))}")
    if tests:
        parts.append(f"where {wording.tests(tests)}")
    keys = [k for k in table.keys if is_summary or k not in (*table.columns, Field(subject))]
    if table.is_grouped and keys:
        parts.append(f"for each {listed(list(map(value, keys)))}")
    if having:
        parts.append(f"where {wording.tests(having)}")
    if table.limit and len(table.order) == 1:
        best, number = _best(table.order[0], wording), f"{table.limit} " * (table.limit > 1)
        if sentence == f"the {nodes}" == f"the {plural(value(Field(subject)))}":
            parts[0] = f"the {number}{nodes} with the {best}"
        else:
            parts.append(f"only {f'the {number}' if number else 'those '}with the {best}")
    else:
        orders = ", then ".join(_sorted_by(each, wording) for each in table.order)
        first = "first" if table.limit == 1 else f"first {table.limit}"
        parts += [f"sorted {orders}"] * bool(orders) + [f"only the {first}"] * bool(table.limit)
    return ", ".join(parts)


def _best(order: Order, wording: "_Wording") -> str:
    """Such as "highest price" or "most invoices"."""
    measure = wording.value(order.by)
    if isinstance(order.by, Aggregate) and order.by.function == "count":
        return f"{'most' if order.descending else 'fewest'} {measure.removeprefix('number of ')}"
    return f"{_extreme(measure, order.descending)} {measure}"


def _sorted_by(order: Order, wording: "_Wording") -> str:
    measure = wording.value(order.by)
    return f"by {measure}" + f", {_extreme(measure, True)} first" * order.descending


def _extreme(measure: str, is_highest: bool) -> str:
    is_date = "date" in measure.split() and not measure.startswith("number of")
    return (("lowest", "highest"), ("earliest", "latest"))[is_date][is_highest]


class _Wording:
    """The sentence is about one node, the `subject`, and reaches the others by their joins."""

    def __init__(self, table: Table, joins: tuple[Join, ...], is_heading: bool = False) -> None:
        self._table, self._joins, self._is_heading = table, joins, is_heading
        self._labels = (table.labels[0], *(join.step.label for join in joins))
        columns = sorted(table.columns, key=lambda column: not isinstance(column, Aggregate))
        if table.is_grouped and len({field.node for field in fields_in(*table.keys)}) == 1:
            columns = [*filter(is_node, table.keys), *columns]
        self.subject = next(fields_in(*columns), Field()).node

    def value(self, value: Value | int | float, about: int | None = None) -> str:
        """Properties of the node that the words are `about` go without its name."""
        about = self.subject if about is None else about
        match value:
            case Field(node, None, on_edge=False):
                return self._name(node)
            case Field(node, None):
                return f"{self._edge(node)} link"
            case Field(node, str(key), on_edge=on_edge, part=part):
                owner = self._edge(node) if on_edge else self._name(node)
                is_plain = (node == about and not on_edge) or words(key).startswith(owner)
                name = words(key) if is_plain else f"{owner} {words(key)}"
                if on_edge and not self._is_heading:
                    types = phrases.type_names(self._joins[node - 1].step)
                    name = " ".join(filter(None, [words(key), "on the", types, "link"]))
                return f"{'day' if part == 'date' else part} of {name}" if part else name
            case Arithmetic(left, sign, right, name):
                sides = (self.value(side, about) for side in (left, right))
                return name or f"({f' {sign} '.join(sides)})"
            case Aggregate("count", of, distinct):
                things = self.value(of, about)
                if isinstance(of, Field) and of.key is None:
                    return f"number of {plural(things)}"
                if distinct and isinstance(of, Field) and not (of.on_edge or of.part):
                    return f"number of different {plural(things)}"
                return f"number of {'different ' * distinct}{things} values"
            case Aggregate(function, of, distinct):
                things = f"{'different ' * distinct}{self.value(of, about)}"
                if function == "sum" and "total" in things.split():
                    return things
                return f"{_FUNCTIONS.get(function) or _extreme(things, function == 'max')} {things}"
        return str(value)

    def mention(self, node: int, came_from: int | None, tests: list[Test]) -> Mention:
        """A node with its tests and all beyond it. It uses up the `tests` that it says."""
        own = [test for test in tests if self._is_about(test, node)]
        tests[:] = [test for test in tests if test not in own]
        head = self._head(node, own)
        clauses = [self._clause(test, node) for test in own]
        text = head.text
        for other, step, depth in self._neighbours(node):
            if other == came_from:
                continue
            far = self.mention(other, node, tests)
            is_owned = phrases.is_ownership(step, far.label) and depth == 1 and not step.where
            is_name = far.is_one and not far.is_counted and not far.text.endswith(")")
            is_shown = any(field.node == other for field in fields_in(*self._table.values))
            if is_owned and is_shown and far.text == self._plural(other):
                continue  # "Each with the genre" will say it.
            if is_owned and is_name and text == self._plural(node):
                text = f"{far.text}'s {text}"
            else:
                clauses.append(phrases.linked(step, far, depth))
        if not clauses:
            return Mention(text, head.label, head.is_one, head.is_counted)
        # Where a set has words of its own, a clause would seem to be about the last of them.
        is_long = not head.is_counted and text == head.text != self._plural(node)
        said = " and ".join(clauses)
        if came_from is None and len(clauses) == len(own) == 1 and isinstance(own[0], AnyOf):
            said = said[1:-1]
        if is_long or (came_from is not None and len(clauses) > 1):
            said = f"({said})"
        return Mention(f"{text} {said}", head.label, head.is_one, head.is_counted)

    def definite(self, nodes: str) -> str:
        return f"the {nodes}" if nodes.startswith(self._plural(self.subject)) else nodes

    def counts_neighbours(self, test: Condition) -> bool:
        match test:
            case Condition(Aggregate("count", Field(node) as counted), _, int()):
                return is_node(counted) and node in (n for n, *_ in self._neighbours(self.subject))
        return False

    def tests(self, tests: Iterable[Test]) -> str:
        return " and ".join(map(self._test, tests)) or "anything holds"

    def _test(self, test: Test) -> str:
        match test:
            case AnyOf(alternatives):
                return f"either {', or '.join(map(self.tests, alternatives))}"
            case Without((), where):
                return f"it is not so that ({self.tests(where)})"
            case Without(joins):
                return f"the {self._name(joins[0].parent)} is among those {self._lacking(test)}"
        assert isinstance(test, Condition)
        return f"the {self._condition(test, _NO_NODE if self._joins else 0)}"

    def _clause(self, test: Test, node: int) -> str:
        match test:
            case AnyOf(alternatives):
                said = (" and ".join(self._clause(t, node) for t in each) for each in alternatives)
                return f"({' or '.join(said)})"
            case Without((), (Condition(left, "MISSING"),)):
                return f"whose {self.value(left, node)} is recorded"
            case Without((), where):
                return f"other than those {' and '.join(self._clause(t, node) for t in where)}"
            case Without():
                return self._lacking(test)
            case Condition(left, "=", str(name)) if (
                is_node(left) or self.value(left, node) == "name"
            ):
                return f"named {name}"
            case Condition(left, _, right) if is_node(left) and not isinstance(right, str | tuple):
                return f"that are {'not ' * (test.operator == '<>')}among {right}"
        assert isinstance(test, Condition)
        if is_node(test.left):
            return f"whose name {compared(test.operator, test.right)}"
        return f"whose {self._condition(test, node)}"

    def _condition(self, test: Condition, about: int) -> str:
        about = self.subject if isinstance(test.left, Aggregate) else about
        match test:
            case Condition(Field(part="year" | "month" as part) as left, "=", int(number)):
                when = month_name[number] if part == "month" and 1 <= number <= 12 else None
                if when or part == "year":
                    return f"{self.value(replace(left, part=None), about)} is in {when or number}"
        right = test.right
        other = f"the {self.value(right, about)}" if isinstance(right, Field) else right
        return comparison(self.value(test.left, about), test.operator, other)

    def _lacking(self, without: Without) -> str:
        inner = _Wording(self._table, self._joins + without.joins)
        tests, clauses = list(without.where), []
        for number, join in enumerate(without.joins, len(self._labels)):
            if join.parent < len(self._labels):
                far = inner.mention(number, join.parent, tests)
                amount = "no" if far.text.startswith(inner._plural(number)) else "none of"
                none = Mention(f"{amount} {far.text}", far.label, is_counted=True)
                back = phrases.reverse(join.step, self._labels[join.parent])
                clauses.append(phrases.linked(back, none, join.depth))
        said = f"({' or '.join(clauses)})" if len(clauses) > 1 else clauses[0]
        return said + (f" (where {inner.tests(tests)})" if tests else "")

    def _head(self, node: int, own: list[Test]) -> Mention:
        """The words for a node before any clause. It uses up those of its tests that it says."""
        label = self._labels[node]
        own[:] = [t for t in own if not (isinstance(t, Condition) and t.right == All(label))]
        for test in own:
            match test:
                case Condition(Aggregate(), operator, number):
                    own.remove(test)
                    return phrases.counted(operator, number, label)
        for test in own:
            if isinstance(test, Condition) and isinstance(test.right, NodeSet):
                own.remove(test)
                return Mention(str(test.right), label, isinstance(test.right, Anchor))
        return Mention(self._plural(node), label)

    def _is_about(self, test: Test, node: int) -> bool:
        match test:
            case AnyOf(alternatives):
                return all(self._is_about(each, node) for each in sum(alternatives, ()))
            case Without((), where):
                return all(self._is_about(each, node) for each in where)
            case Without(joins):
                return {join.parent for join in joins if join.parent < len(self._labels)} == {node}
        return _nodes_in(test) == {node}

    def _neighbours(self, node: int) -> list[tuple[int, Step, int | None]]:
        """Each with the step that leads from it to `node`."""
        found = []
        for number, join in enumerate(self._joins, 1):
            if number == node:
                found.append((join.parent, join.step, join.depth))
            elif join.parent == node:
                found.append((number, phrases.reverse(join.step, self._labels[node]), join.depth))
        return found

    def _name(self, node: int) -> str:
        """Nodes with one label are told apart by number, and the subject is the first of them."""
        label = self._labels[node]
        alike = [n for n, each in enumerate(self._labels) if each == label]
        place = sorted(alike, key=lambda n: n != self.subject).index(node)
        return (_ORDINALS[place] if place < len(_ORDINALS) else "further ") + noun(label)

    def _plural(self, node: int) -> str:
        return plural(self._name(node))

    def _edge(self, node: int) -> str:
        return " or ".join(map(words, self._joins[node - 1].step.type_names)) or "link"


def _nodes_in(*parts: Value | Test) -> set[int]:
    return {_NO_NODE if field.on_edge else field.node for field in fields_in(*parts)}
