"""Finds the nodes and categories that a piece of text names. Every command links names here."""

import logging
import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kgplatform.core.errors import DomainError
from kgplatform.language.linking.name_index import NameIndex
from kgplatform.language.linking.semantic import by_meaning
from kgplatform.plan.evidence import Node
from kgplatform.store.read.domain import Domain
from kgplatform.store.read.property_values import aliases

log = logging.getLogger(__name__)

_WITH_ID = re.compile(r"(?:(.*)\(#(.+)\)|#(.+))", re.DOTALL)
_ID_AFTER_A_NAME = re.compile(r"\s*\(#(.+?)\)(?!\))")
_MANY_NAMES = 5_000
_CLOSE = 0.08
_MOST_CHOICES = 12


def with_id(node: Node) -> str:
    """A spelling that names this node even if another has its name."""
    return f"{node.name} (#{node.id})"


@dataclass(frozen=True)
class Link:
    """What `text` may name: several nodes if they are too close to call.

    `how` is empty for the name itself.
    """

    text: str
    nodes: tuple[Node, ...] = ()
    how: str = ""

    @property
    def choices(self) -> tuple[str, ...]:
        names = [node.name for node in self.nodes]
        return tuple(with_id(n) if names.count(n.name) > 1 else n.name for n in self.nodes)

    def said(self, node: Node) -> str:
        """What to tell the user, if the match was not plain."""
        return f"Took '{self.text}' as {node.name} ({self.how})." if self.how else ""


class Linker:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self._is_worth_a_scan = domain.record.schema.nodes > _MANY_NAMES

    @cached_property
    def nodes(self) -> NameIndex[Node]:
        self._is_worth_a_scan = False
        return NameIndex((node.name, node) for node in self.domain.nodes.values())

    def shortlist(self, texts: Iterable[str]) -> NameIndex[Node] | None:
        """An index of just these names, to spare a large domain's first question a full scan."""
        if not self._is_worth_a_scan:
            return None
        self._is_worth_a_scan = False
        return NameIndex((node.name, node) for node in self.domain.named(texts))

    def find(self, text: str) -> list[Node]:
        """Nodes by name, or one by id if the text is `#12` or `Name (#12)`."""
        match = _WITH_ID.fullmatch(text.strip())
        by_id = self.domain.nodes.get(match[2] or match[3]) if match else None
        if match and by_id and (match[3] or by_id in self.nodes.find(match[1])):
            return [node for node in self.nodes.find(text) if node.name == text] or [by_id]
        return self.nodes.find(text)

    def without_ids(self, question: str) -> tuple[str, dict[range, Node]]:
        """The question with each `Name (#12)` as `Name`, and the node that stands at each place."""
        plain, meant, done = "", {}, 0
        for match in _ID_AFTER_A_NAME.finditer(question):
            node, before = self.domain.nodes.get(match[1]), plain + question[done : match.start()]
            if node and before.casefold().endswith(node.name.casefold()):
                meant[range(len(before) - len(node.name), len(before))] = node
                plain, done = before, match.end()
        return plain + question[done:], meant

    def link(self, text: str) -> Link:
        """By name or alias, then by the words of a name, then by meaning."""
        link = self.link_closely(text)
        link = link if link.nodes else self.link_loosely(text)
        return link if link.nodes else self.link_by_meaning(text)

    def link_by_meaning(self, text: str) -> Link:
        return Link(text, by_meaning(self.domain, text, self.nodes.fuzzy), "meaning")

    def link_closely(self, text: str) -> Link:
        """Link a text that differs from a name only in case, punctuation, spacing or plurals."""
        if found := self.find(text):
            return Link(text, tuple(found))
        for index, how in ((self.nodes, ""), (self.aliases, "alias")):
            if entries := index.alike(text):
                return Link(text, tuple(dict.fromkeys(node for _, node in entries)), how)
        return Link(text)

    def link_loosely(self, text: str, *, other_than: Container[str] = ()) -> Link:
        """Allows for slips, acronyms, abbreviations, word order, synonyms and a missing word.

        Nodes with a label in `other_than` are left out.
        """
        found = sorted(
            (guess, node.id)
            for index in (self.nodes, self.aliases)
            for guess in index.fuzzy.guesses(text)
            for _, node in index.alike(guess.name)
            if node.type not in other_than
        )
        if not found:
            return Link(text)
        best = found[0][0]
        is_part = best.how == "part of the name" and best.cost > 0.3
        close = dict.fromkeys(i for guess, i in found if is_part or guess.cost - best.cost < _CLOSE)
        if best.is_narrower and len(close) == 1:
            return Link(text)
        nodes = tuple(self.domain.nodes[i] for i in close)
        return Link(text, nodes[:_MOST_CHOICES], best.how)

    def one(self, text: str) -> Node:
        """The node that a command's argument names, or an error that says what might be meant."""
        link = self.link(text)
        if len(link.nodes) == 1:
            if link.how:
                log.info("%s", link.said(link.nodes[0]))
            return link.nodes[0]
        if link.nodes:
            verb = "could name" if link.how else "names"
            choices = ", ".join(link.choices)
            raise DomainError(f"'{text}' {verb} {len(link.nodes)} things. Choose from: {choices}.")
        near = " or ".join(name for name, _, _ in self.nodes.near(text))
        advice = f" Did you mean {near}?" if near else ""
        raise DomainError(f"{self.domain.name} has nothing called '{text}'.{advice}")

    def named(self, term: str) -> list[str]:
        """The ids of the nodes that have a document's term as their name."""
        return [node.id for node in self.nodes.named(term)]

    def count(self, document: str) -> Counter[str]:
        """How often a document names each node, by the node's id."""
        return Counter(node.id for node in self.nodes.occurrences(document))

    @cached_property
    def aliases(self) -> NameIndex[Node]:
        nodes = self.domain.nodes
        return NameIndex((alias, nodes[i]) for i, alias in aliases(self.domain) if i in nodes)

    @cached_property
    def categories(self) -> NameIndex[Any]:
        """Category codes, by code and by full name."""
        rows = [row for row in self.domain.categories if not isinstance(row["category"], list)]
        return NameIndex(
            (str(spelling), row["category"])
            for row in rows
            for spelling in (row["category"], row["name"])
            if spelling is not None
        )
