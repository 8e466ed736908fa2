"""Turns the words that a sketch points at into nodes, stored values, numbers and dates."""

import re
from collections.abc import Callable, Mapping
from datetime import date, time

from kgplatform.language.english import dictionary
from kgplatform.language.english.spelling import is_short_for
from kgplatform.language.linking.linker import Link, Linker, with_id
from kgplatform.language.linking.name_index import NameIndex
from kgplatform.language.outcome import ambiguous, not_found, unsupported
from kgplatform.language.reader import literals
from kgplatform.language.reader.catalog import TEACHABLE, Item
from kgplatform.language.reader.links import Linked
from kgplatform.language.reader.mentions import Span
from kgplatform.plan import All, Among, Anchor, Compare, Filter, Plan
from kgplatform.plan.evidence import Evidence, Node
from kgplatform.plan.tree import NodeSet
from kgplatform.store.read.property_values import LONGEST_TEXT, MOST_TEXTS

TRUE = ("1", "y", "yes", "t", "true")
FALSE = ("0", "n", "no", "f", "false")
_MINUS = re.compile(r"((?<![\w-])-|\N{MINUS SIGN}|\bminus )[$€£]?\.?$")
_POINT = re.compile(r"(?<![\w.])\.$")
_CLOSE = 0.08
_FEW_VALUES = 300


class UnreadError(Exception):
    """A sketch cannot become a plan. `evidence` is what to tell the user."""

    def __init__(self, why: Evidence | str) -> None:
        self.evidence = unsupported(why) if isinstance(why, str) else why


class Values:
    """`meant` has the nodes whose ids the question gave, by the characters of their names.

    `notes` gathers what was taken on trust.
    """

    def __init__(
        self,
        linked: Linked,
        linker: Linker,
        index_of: Callable[[Item], NameIndex[str]],
        today: date,
        previous: tuple[str, ...],
        meant: Mapping[range, Node] | None = None,
    ) -> None:
        self.linked, self._linker, self._index_of = linked, linker, index_of
        self._today, self._previous, self._meant = today, previous, meant or {}
        self.notes: list[str] = []

    def words(self, span: Span) -> str:
        return self.linked.question[span]

    def one(self, nodes: NodeSet | None) -> Anchor:
        """The only node of a set, such as the airport with some code."""
        if isinstance(nodes, Anchor):
            return nodes
        found = self._linker.domain.run(Plan(nodes), 2).nodes if isinstance(nodes, Filter) else ()
        if len(found) != 1:
            raise UnreadError("it does not name one thing")
        return Anchor(found[0].id, found[0].name)

    def previous(self, label: Item) -> Among:
        nodes = self._linker.domain.nodes
        if not self._previous:
            raise UnreadError("it seems to follow an earlier answer, and none was given")
        if all(nodes[each].type != label.name for each in self._previous if each in nodes):
            raise UnreadError(f"the earlier answer has no {label.name}")
        return Among(self._previous, "the earlier answer")

    def meant(self, span: Span, label: Item) -> Anchor | None:
        """The node whose id follows these words."""
        for place, node in self._meant.items():
            name = self.linked.question.span_at(place.start, place.stop)
            if name and name.overlaps(span):
                if node.type != label.name:
                    raise UnreadError(f"{with_id(node)} is no {label.name}")
                return Anchor(node.id, node.name)
        return None

    def nodes(self, span: Span, label: Item) -> Anchor | Among:
        """A name that several nodes have is ambiguous, unless it is a first name or the like."""
        if meant := self.meant(span, label):
            return meant
        link = self._link(span, label)
        if not link.nodes:
            if self._linker.link_closely(link.text).nodes:
                raise UnreadError(f"'{link.text}' is no {label.name}")
            raise UnreadError(not_found(link.text, self._linker))
        first = link.nodes[0]
        is_any = self.linked.question.words[span.first - 1].lower() in ("named", "called")
        is_shared = is_any or label.traits.isdisjoint({"unique", TEACHABLE})
        if len(link.nodes) > 1 and not (is_shared and len({n.name for n in link.nodes}) == 1):
            raise UnreadError(ambiguous(link))
        self.notes += filter(None, [link.said(first)])
        if len(link.nodes) == 1:
            return Anchor(first.id, first.name)
        return Among(tuple(node.id for node in link.nodes), f"anything named {first.name}")

    def texts(self, span: Span, item: Item) -> tuple[str, ...]:
        """The stored values that the words stand for."""
        text, index = self.words(span), self._index_of(item)
        before, after = self.linked.question.around(span)
        for signed in (f"{text}{after[:1]}", f"{before[-1:]}{text}"):  # Grade A- is not grade A.
            if signed.strip(" ?.,") != text and (same := self._spelt(signed, item)):
                return same
        found, how = self._mentioned(span, item)
        if not found and (len(item.values) >= MOST_TEXTS or len(text) > LONGEST_TEXT):
            return (text,)
        if not found and (guesses := index.fuzzy.guesses(text)):
            close = [guess for guess in guesses if guess.cost - guesses[0].cost < _CLOSE]
            found, how = tuple(guess.name for guess in close), close[0].how
            if len(found) > 1 or close[0].is_narrower:
                note = f"'{text}' could be several values of {item.name}."
                raise UnreadError(
                    Evidence(status="ambiguous", note=note, candidates=found, unclear=text)
                )
        if not found and len(item.values) <= _FEW_VALUES:
            family = dictionary.family(text.lower())
            kin = [v for v in item.values if family & dictionary.family(str(v).lower())]
            kin = kin or [v for v in item.values if str(v).isupper() and is_short_for(v, text)]
            found, how = tuple(kin if len(kin) == 1 else ()), "a related word"
        if not found:
            near = tuple(dict.fromkeys(name for name, _, _ in index.near(text)))
            note = f"No {item.holder.name} has '{text}' as its {item.name}."
            raise UnreadError(
                Evidence(status="not_found", note=note, candidates=near, unclear=text)
            )
        self.notes += [f"Took '{text}' as {found[0]} ({how})."] if how else []
        return found

    def number(self, span: Span) -> int | float:
        if (value := literals.number(self.words(span))) is None:
            raise UnreadError(f"'{self.words(span)}' is no number")
        before, _ = self.linked.question.around(span)
        if _POINT.search(before) and self.words(span).isdigit():
            value = float(f".{self.words(span)}")
        return -value if _MINUS.search(before) else value

    def numbers(self, span: Span) -> tuple[int | float, int | float]:
        """A number twice, or the first and last year of "the 1990s" or "last year"."""
        for first, last in literals.periods(self.words(span), self._today):
            if (first.month, first.day, last.month, last.day) == (1, 1, 12, 31):
                return first.year, last.year
        return self.number(span), self.number(span)

    def period(self, span: Span, item: Item) -> literals.Period:
        """Of 4 August and 8 April, 04/08 is the one that lies among the stored dates."""
        text = self.words(span)
        periods = literals.periods(text, self._today)
        days = [date(*v.timetuple()[:3]) for v in item.values if isinstance(v, date)]
        if len(periods) > 1 and days:
            periods = [each for each in periods if min(days) <= each[0] <= max(days)] or periods
        if len(periods) != 1:
            raise UnreadError(f"write '{text}' as a date such as 2024-03-31")
        return periods[0]

    def time(self, span: Span) -> time:
        if (found := literals.clock_time(self.words(span))) is None:
            raise UnreadError(f"write '{self.words(span)}' as a time such as 14:30")
        return found

    def flag(self, item: Item, is_true: bool) -> tuple[str | int | bool, ...]:
        """Yes or no, as this property spells it."""
        if item.kind == "flag":
            return (is_true,)
        spelt = {str(value).lower().removesuffix(".0"): value for value in item.values}
        found = tuple(spelt[each] for each in (TRUE if is_true else FALSE) if each in spelt)
        if not found or not spelt.keys() <= {*TRUE, *FALSE, ""}:
            raise UnreadError(f"{item.name} is not a yes or no")
        return found

    def _spelt(self, text: str, item: Item) -> tuple[str, ...]:
        """The values that differ from the text in letter case at most."""
        alike = (value for _, value in self._index_of(item).alike(text))
        return tuple(value for value in alike if value.strip().casefold() == text.casefold())

    def _mentioned(self, span: Span, item: Item) -> tuple[tuple[str, ...], str]:
        """The values that the words were linked to, and how if they are not the value itself."""
        text = self.words(span)
        same = tuple(value for _, value in self._index_of(item).alike(text))
        if same:
            return self._spelt(text, item) or same, ""
        for mention in self.linked.mentions:
            if mention.span == span and mention.item is item:
                return mention.values, "spelling" if mention.kind == "slip" else "another word"
        return (), ""

    def _link(self, span: Span, label: Item) -> Link:
        linker, text = self._linker, self.words(span)
        others = {each.name for each in linker.domain.record.schema.labels} - {label.name}

        def own(link: Link) -> Link:
            # A node with several labels is listed under only one of them.
            nodes = [n for n in link.nodes if n.type == label.name]
            nodes = nodes or [n for n in link.nodes if n.name in label.values]
            return Link(text, tuple(nodes), link.how)

        if (link := own(linker.link_closely(text))).nodes:
            return link
        names, how = self._mentioned(span, label)
        if how == "another word":
            return own(Link(text, tuple(n for name in names for n in linker.find(name)), how))
        for each in (each for each in self.linked.mentions if each.span == span):
            if each.item and each.item.owner is label and "unique" in each.item.traits:
                coded = Filter(All(label.name), Compare(each.item.name, "=", each.values[0]))
                return Link(text, linker.domain.run(Plan(coded), 2).nodes, each.item.name)
        if (link := linker.link_loosely(text, other_than=others)).nodes:
            return link
        return own(linker.link_by_meaning(text))


def index_of(item: Item) -> NameIndex[str]:
    return NameIndex((value, value) for value in item.values if isinstance(value, str))
