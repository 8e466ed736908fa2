"""Turns the links of an agent's query into sets of nodes and the joins of a table.

A variable that no column, order or test speaks of only narrows its neighbour, so it becomes part of
that one's set of nodes. The others are joined.
"""

from collections.abc import Collection, Sequence
from itertools import combinations

from kgplatform import plan
from kgplatform.plan.table import Test
from kgplatform.retrievers.agents.patterns import Link, Variable
from kgplatform.retrievers.agents.workspace import BadCallError


class Joins:
    """`numbers` has each joined variable's and link's number, and `where` what they must pass.

    With `spares_origin`, a step there and back does not arrive at the named node that it left.
    """

    def __init__(
        self,
        root: Variable,
        links: Sequence[Link],
        shown: Collection[Variable | Link] = (),
        *,
        spares_origin: bool = True,
    ) -> None:
        self.made: list[plan.Join] = []
        self.numbers: dict[Variable | Link, int] = {root: 0}
        self.where: list[Test] = []
        self._branches, closing = _spanning_tree(root, links)
        self._shown = {*shown, *(end for link in closing for end in (link.source, link.target))}
        self._shown |= _twins(links)
        self._spares_origin = spares_origin
        self._visit(root, None)
        for link in closing:
            self._close(link)

    def number(self, part: Variable | Link) -> int:
        if part not in self.numbers:
            raise BadCallError("Those conditions do not fit together. Write them with one label.")
        return self.numbers[part]

    def _visit(self, near: Variable, came: Link | None) -> None:
        for link in self._branches[near]:
            far = link.other_than(near)
            if came and self._spares_origin and (origin := _origin(near, came, link)):
                came.other_than(near).leave_out(origin)
            if not self._is_shown(link, far):
                self._visit(far, link)
                (near.leave_out if link.is_negated else near.keep)(link.reached_at(near))
                continue
            if link.is_negated:
                raise BadCallError(f"{far.word} is beyond a not, so it has no values to use.")
            self.made.append(plan.Join(self.numbers[near], link.step_from(near), link.depth))
            self.numbers[far] = self.numbers[link] = number = len(self.made)
            self._visit(far, link)
            if far.is_narrowed:
                self.where.append(plan.Condition(plan.Field(number), "IN", far.all_nodes))

    def _is_shown(self, link: Link, far: Variable) -> bool:
        beyond = (self._is_shown(each, each.other_than(far)) for each in self._branches[far])
        return bool({link, far} & self._shown) or any(beyond)

    def _close(self, link: Link) -> None:
        """A link between two joined nodes is a join that must arrive at the second."""
        near, far = sorted((link.source, link.target), key=self.number)
        join = plan.Join(self.numbers[near], link.step_from(near), link.depth)
        number = len(self.made) + 1
        same = plan.Condition(plan.Field(number), "=", plan.Field(self.numbers[far]))
        self.where.append(plan.Without((join,), (same,)) if link.is_negated else same)
        if not link.is_negated:
            self.made.append(join)
            self.numbers[link] = number


def _spanning_tree(
    root: Variable, links: Sequence[Link]
) -> tuple[dict[Variable, list[Link]], list[Link]]:
    """The links that lead on from each variable, and those that close a ring, the negated last.

    A negated link is followed only if nothing else leads to its far end.
    """
    branches: dict[Variable, list[Link]] = {root: []}
    left = sorted(links, key=lambda link: link.is_negated)
    while link := next((k for k in left if (k.source in branches) != (k.target in branches)), None):
        near = link.source if link.source in branches else link.target
        branches[near].append(link)
        branches[link.other_than(near)] = []
        left.remove(link)
    return branches, [link for link in left if link.source in branches]


def _twins(links: Sequence[Link]) -> set[Variable]:
    """Two labels that are linked alike to a third. Only as joins are they sure to be two nodes."""
    found = set()
    for a, b in combinations((each for each in links if not each.is_negated), 2):
        for middle in {a.source, a.target} & {b.source, b.target}:
            ends = {a.other_than(middle), b.other_than(middle)}
            is_alike = len(ends) == 2 and a.step_from(middle) == b.step_from(middle)
            found |= (
                ends
                if is_alike and all(e.word.endswith(str(e.label)) and not e.is_given for e in ends)
                else set()
            )
    return found


def _origin(middle: Variable, came: Link, onward: Link) -> plan.Anchor | None:
    """Those who act in Ada's films are the others. Those who direct them may include her."""
    named = onward.other_than(middle).nodes
    is_alike = came.step_from(middle) == onward.step_from(middle)
    is_plain = not (came.is_negated or onward.is_negated)
    return named if isinstance(named, plan.Anchor) and is_alike and is_plain else None
