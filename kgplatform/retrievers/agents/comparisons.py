"""The tests of an agent's query, such as (Farm.acres, >, 40), as parts of a plan."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import reduce
from typing import Any, cast

from kgplatform import plan
from kgplatform.plan.table import Comparison, Test, Value
from kgplatform.plan.tree import Operator
from kgplatform.retrievers.agents.fields import Term, terms
from kgplatform.retrievers.agents.joins import Joins
from kgplatform.retrievers.agents.patterns import OTHER, Link, Sketch, Variable
from kgplatform.retrievers.agents.queries import COMPARISONS, Condition
from kgplatform.retrievers.agents.workspace import Workspace, typed

_NOTHING = ("", "null", "none")


class Comparisons:
    """`table_of` gives the table of one field over the whole graph, such as an average."""

    def __init__(
        self, space: Workspace, sketch: Sketch, table_of: Callable[[str], plan.Table]
    ) -> None:
        self.terms = terms(space.context)
        self._space, self._sketch, self._table_of = space, sketch, table_of

    def owner(self, term: Term) -> Variable | Link:
        if term.on_edge:
            return self._sketch.edge(term.owner)
        return self._sketch.variable(term.owner, may_be_given=not term.is_node)

    def owners(self, test: Condition) -> Iterator[Variable | Link]:
        yield self.owner(self.terms[test.subject])
        if (other := self._field_in(test)) and not other.function:
            yield self.owner(other)

    def value(self, term: Term, joins: Joins) -> Value:
        number = joins.number(self.owner(term))
        fields: list[plan.Field | plan.Arithmetic] = [
            plan.Field(number, key, on_edge=term.on_edge, part=term.part)
            for key in term.keys or (None,)
        ]
        product = reduce(lambda left, right: plan.Arithmetic(left, "*", right), fields)
        return plan.Aggregate(term.function, product, term.distinct) if term.function else product

    def names_a_node(self, test: Condition) -> bool:
        term = self.terms[test.subject]
        return (
            term.is_node
            and not (term.function or self._field_in(test))
            and test.verb in ("=", "<>")
        )

    def narrow(self, test: Condition) -> bool:
        """Make a test part of its owner's nodes or edges, and say if it was simple enough."""
        term = self.terms[test.subject]
        if self.names_a_node(test):
            variable = self._sketch.variable(term.owner, may_be_given=True)
            nodes = self._space.resolve(test.object, variable.labels).nodes
            (variable.keep if test.verb == "=" else variable.leave_out)(nodes)
            return True
        is_plain = len(term.keys) == 1 and not (term.function or term.part)
        is_plain &= "LIST" not in term.kind and "DATETIME" not in term.kind
        if not (is_plain and test.verb in COMPARISONS and self._has_a_constant(test)):
            return False
        compare = plan.Compare(term.keys[0], cast(Operator, test.verb), self._constant(test))
        if isinstance(owner := self.owner(term), Link):
            owner.step = replace(owner.step, where=(*owner.step.where, compare))
        else:
            owner.nodes = plan.Filter(owner.nodes or plan.All(owner.label), compare)
        return True

    def in_a_table(self, test: Condition, joins: Joins) -> Test:
        term, operator = self.terms[test.subject], cast(Comparison, test.verb.upper())
        left = self.value(term, joins)
        if term.is_node and not (term.function or self.names_a_node(test) or self._field_in(test)):
            left = replace(cast(plan.Field, left), key=self._space.name_key)
        elif self.names_a_node(test) or self._is_a_handle(test):
            right: Any = self._space.resolve(test.object).selection
            if operator in ("=", "<>"):
                return _as_asked(plan.Condition(left, "IN", right), operator)
            return plan.Condition(left, operator, right)
        if other := self._field_in(test):
            right = self._table_of(test.object) if other.function else self.value(other, joins)
            return plan.Condition(left, operator, right)
        if operator in ("=", "<>") and not self._has_a_constant(test):
            return _as_asked(plan.Condition(left, "MISSING"), operator)
        if "LIST" in term.kind and operator in ("=", "<>", "CONTAINS"):
            return _as_asked(plan.Condition(left, "HAS", self._constant(test)), operator)
        return plan.Condition(left, operator, self._constant(test))

    def clash(self, a: Condition, b: Condition) -> bool:
        """Whether no one value can pass both."""
        term = self.terms[a.subject]
        if a.subject != b.subject or term.function or "LIST" in term.kind:
            return False
        if a.verb == b.verb == "=":
            return True
        above, below = sorted((a, b), key=lambda each: each.verb.startswith("<"))
        is_a_range = above.verb in (">", ">=") and below.verb in ("<", "<=")
        if not (is_a_range and self._has_a_constant(a) and self._has_a_constant(b)):
            return False
        low, high = self._constant(above), self._constant(below)
        return isinstance(low, datetime) == isinstance(high, datetime) and bool(low > high)

    def _field_in(self, test: Condition) -> Term | None:
        if test.object.startswith(OTHER) and (term := self.terms.get(test.object[len(OTHER) :])):
            return replace(term, owner=OTHER + term.owner)
        term = self.terms.get(test.object)
        return term if term and (term.keys or term.function) else None

    def _is_a_handle(self, test: Condition) -> bool:
        return test.object.lower() in self._space.handles

    def _has_a_constant(self, test: Condition) -> bool:
        lower = test.object.lower()
        is_nothing = lower in _NOTHING and lower not in self._space.spellings
        return not (is_nothing or self._is_a_handle(test) or self._field_in(test))

    def _constant(self, test: Condition) -> Any:
        value = typed(self._space.as_stored(test.object), self.terms[test.subject].kind)
        # A day means all of it, and not its first moment.
        return value.date() if isinstance(value, datetime) and ":" not in test.object else value


def _as_asked(test: plan.Condition, operator: Comparison) -> Test:
    return plan.Without(where=(test,)) if operator == "<>" else test
