"""Draws structural questions at random from a graph's real patterns and nodes."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from kgplatform.bench.gold import GoldQueries
from kgplatform.bench.suites.structural.cypher import link_slots
from kgplatform.bench.suites.structural.spec import QuestionSpec, SchemaLink, Shape, Threshold
from kgplatform.language.english.words import is_reciprocal
from kgplatform.language.reader.catalog import spaced

T = TypeVar("T")

# Things that few graphs record. One is used only if the schema has none of its words.
_ABSENT_PROPERTIES = ("shoe size", "favourite colour", "postal code", "insurance premium", "mascot")
_ABSENT_TYPES = ("SPONSORS", "INSURES", "AUDITS", "LEASES", "SUBPOENAS")
_SYLLABLES = ("vor", "qua", "zim", "bel", "thu", "nax", "pli", "dro", "kes", "wum", "yar", "fio")


class DeadEndError(Exception):
    """This random draw cannot be made into a question, so the caller should draw again."""


class Sampler:
    """Each public method draws one spec of the category that it is named after."""

    def __init__(self, queries: GoldQueries) -> None:
        self.chance = random.Random()
        self._queries = queries
        self._schema = schema = queries.domain.record.schema
        outgoing = [SchemaLink(p.source, p.type, "out", p.target) for p in schema.patterns]
        # Which way a mutual relation is stored is an accident, and retrievers follow it both ways.
        outgoing = [link for link in outgoing if not _is_mutual(link)] or outgoing
        self._links = outgoing + [link.reversed() for link in outgoing]
        self._anchors = cache(self._find_anchors)

    def out_of_scope(self) -> QuestionSpec:
        label = self._pick(self._schema.labels).name
        link = self._pick(self._links or [SchemaLink(label, None, "any", None)])
        shape: Shape = self._pick(["absent_node", "absent_property", "absent_type"])
        if shape == "absent_node":
            words = ("".join(self.chance.sample(_SYLLABLES, 3)).title() for _ in range(2))
            return QuestionSpec(shape, (link,), word=" ".join(words))
        anchor = self._pick(self._anchors(link))
        known = str(self._schema.to_dict()).casefold()
        choices = _ABSENT_PROPERTIES if shape == "absent_property" else _ABSENT_TYPES
        word = self._pick(
            [c for c in choices if all(w[:5] not in known for w in c.lower().split())]
        )
        if shape == "absent_type":
            link = SchemaLink(link.near, word, "out", None)
        return QuestionSpec(shape, (link,), (anchor,), word)

    def direct_node(self) -> QuestionSpec:
        link, anchor = self._start()
        threshold = self._threshold(anchor, link) if self.chance.random() < 0.4 else None
        return QuestionSpec("neighbours", (link,), (anchor,), threshold=threshold)

    def negative_node(self) -> QuestionSpec:
        return self._two_anchors("but_not")

    def intersection_node(self) -> QuestionSpec:
        return self._two_anchors("both")

    def multi_hop(self) -> QuestionSpec:
        first, anchor = self._start()
        links, here = [first], self._pick(self._neighbours(anchor, first))
        for _ in range(self._pick([1, 1, 2])):
            links.append(self._pick([link for link in self._links if link.near == links[-1].far]))
            here = self._pick(self._neighbours(here, links[-1]))
        # If three hops repeat a type, the answer depends on whether an edge may be reused.
        if len(links) == 3 and len({link.type for link in links}) < 3:
            links.pop()
        return QuestionSpec("hops", tuple(links), (anchor,))

    def direct_edge(self) -> QuestionSpec:
        link, anchor = self._start()
        other = self._pick([n for n in self._neighbours(anchor, link) if self._is_other(n, anchor)])
        return QuestionSpec("edges_between", (_untyped(link),), (anchor, other))

    def negative_edge(self) -> QuestionSpec:
        """The anchor has edges of the type that is left out, so that leaving it out matters."""
        link, anchor = self._start()
        has_rivals = any(
            (other.near, other.far) == (link.near, link.far) and other.type != link.type
            for other in self._links
        )
        scope = _untyped(link) if has_rivals else SchemaLink(link.near, None, "any", None)
        return QuestionSpec("edges_except", (scope,), (anchor,), word=str(link.type))

    def aggregation_node(self) -> QuestionSpec:
        link, anchor = self._start()
        if self.chance.random() < 0.3:
            return QuestionSpec("busiest", (link,))
        return QuestionSpec("count_neighbours", (link,), (anchor,))

    def aggregation_edge(self) -> QuestionSpec:
        link, anchor = self._start()
        if self.chance.random() < 0.25:
            return QuestionSpec(
                "count_all_edges", (link if link.direction == "out" else link.reversed(),)
            )
        return QuestionSpec("count_edges", (self._pick([link, _untyped(link)]),), (anchor,))

    def _two_anchors(self, shape: Shape) -> QuestionSpec:
        """The two sets overlap and differ, so ignoring either condition gives a wrong answer."""
        first, a = self._start()
        reached = self._neighbours(a, first)
        back = self._pick([link for link in self._links if link.near == first.far])
        b = self._pick(
            [n for n in self._neighbours(self._pick(reached), back) if self._is_other(n, a)]
        )
        ours, theirs = set(reached), set(self._neighbours(b, back.reversed()))
        if ours <= theirs or (shape == "both" and theirs <= ours):
            raise DeadEndError
        return QuestionSpec(shape, (first, back.reversed()), (a, b))

    def _threshold(self, anchor: str, link: SchemaLink) -> Threshold | None:
        properties = next(e.properties for e in self._schema.labels if e.name == link.far)
        numeric = [key for key, kind in properties.items() if kind in ("INTEGER", "FLOAT")]
        if not numeric:
            return None
        key, reached = self._pick(numeric), self._neighbours(anchor, link)
        query = self._queries.query("details", a=self._pick(reached), key=key)
        value = self._queries.rows(query)[0]["value"]
        return None if value is None else Threshold(key, self._pick(["<", ">"]), value)

    def _start(self) -> tuple[SchemaLink, str]:
        link = self._pick(self._links)
        return link, self._pick(self._anchors(link))

    def _find_anchors(self, link: SchemaLink) -> list[str]:
        queries = self._queries
        ids = queries.ids(queries.query("anchors", link_slots(queries, link)))
        if link.type is None:  # A graph with no edges.
            ids = [node.id for node in queries.domain.nodes.values() if node.type == link.near]
        return [node_id for node_id in ids if queries.is_unique(node_id)]

    def _neighbours(self, anchor: str, link: SchemaLink) -> list[str]:
        queries = self._queries
        return queries.ids(queries.query("neighbours", link_slots(queries, link), a=anchor))

    def _is_other(self, node_id: str, anchor: str) -> bool:
        return node_id != anchor and self._queries.is_unique(node_id)

    def _pick(self, choices: Sequence[T]) -> T:
        if not choices:
            raise DeadEndError
        return self.chance.choice(choices)


def _untyped(link: SchemaLink) -> SchemaLink:
    """Any edge between the two labels. Between nodes of one label, the direction stays."""
    return replace(link, type=None, direction=link.direction if link.near == link.far else "any")


def _is_mutual(link: SchemaLink) -> bool:
    return link.near == link.far and is_reciprocal(spaced(link.type or ""))
