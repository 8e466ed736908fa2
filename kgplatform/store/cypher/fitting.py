"""Fits a model's Cypher to a schema, since an edge the wrong way round just finds nothing.

Only plain patterns are read: one label to a node, and one type to an edge. The rest is left alone.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from kgplatform.core.graph import is_reserved_key
from kgplatform.core.schema import Schema
from kgplatform.store.cypher.lexer import tokenize
from kgplatform.store.cypher.scope import Scope

_NAME = r"(?:\w+|`x*`)"
_MAP = r"(?:\{[^{}]*\}\s*)?"
_NODE = re.compile(rf"\(\s*(?:(?P<variable>{_NAME})\s*)?(?::\s*(?P<label>{_NAME})\s*)?{_MAP}\)")
_EDGE = re.compile(
    rf"\s*(?P<edge><?-\[\s*(?:{_NAME}\s*)?:\s*(?P<type>{_NAME})\s*{_MAP}\]->?)\s*(?=\()"
)
_PROPERTY = re.compile(rf"(?<![\w.])(?P<variable>{_NAME})\.(?P<key>{_NAME})")
_REBOUND = re.compile(rf"\bAS\s+({_NAME})|({_NAME})\s+IN\b", re.IGNORECASE)
_LAST_ORDER = re.compile(
    r"\bRETURN\b(?P<columns>(?:(?!\bRETURN\b)[^{}])*?)\s+ORDER\s+BY\s+"
    r"(?P<aggregate>(?:count|sum|avg|min|max)\([^()]*\))(?!.*\b(?:RETURN|UNION)\b)",
    re.IGNORECASE | re.DOTALL,
)
_MOST_CHOICES = 20


@dataclass
class Fit:
    """`mends` say what was changed in `query`, and `warnings` what in it can match nothing."""

    query: str
    mends: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def fitted(query: str, schema: Schema, scope: Scope) -> Fit:
    """Turn each edge that the schema has only the other way, and check the edges and properties."""
    fit = _respelt(query, schema, scope)
    query, reader = fit.query, _Reader(fit.query)
    known = {label.name: label for label in schema.labels}
    for edge, left, right in reader.edges():
        name, arrow = reader.name(edge, "type"), edge["edge"]
        patterns = [each for each in schema.patterns if each.type == name]
        if not patterns or {left, right} - {None, *known}:
            continue
        fits_right = any(left in (None, p.source) and right in (None, p.target) for p in patterns)
        fits_left = any(right in (None, p.source) and left in (None, p.target) for p in patterns)
        points_left, points_right = arrow.startswith("<"), arrow.endswith(">")
        if not (fits_left or fits_right):
            real = ", ".join(f"from {p.source} to {p.target}" for p in patterns[:_MOST_CHOICES])
            fit.warnings.append(f"{name} goes only {real}.")
        elif points_left != points_right and points_left == fits_right != fits_left:
            start, end = edge.span("edge")
            turned = f"{query[start + 1 : end]}>" if points_left else f"<{query[start : end - 1]}"
            fit.query = fit.query[:start] + turned + fit.query[end:]
            fit.mends.append(f"Turned {name} round, as the graph has it only the other way.")
    for label, key in dict.fromkeys((n, reader.name(m, "key")) for n, m in reader.properties()):
        own = [*scope.name_keys, *known[label].properties] if label in known else [key]
        if key not in (*own, scope.id_key) and not is_reserved_key(key):
            choices = ", ".join(list(dict.fromkeys(own))[:_MOST_CHOICES])
            fit.warnings.append(f"{label} has no property {key}. It has {choices}.")
    if missing := reader.unreturned_order():
        place, aggregate = missing
        fit.query = f"{fit.query[:place]}, {aggregate}{fit.query[place:]}"
        fit.mends.append(f"Returned {aggregate} too, as Cypher orders only by what is returned.")
    return fit


def _respelt(query: str, schema: Schema, scope: Scope) -> Fit:
    """Give each label and property the schema's letter case, which SQL would not mind."""
    labels = {label.name: label for label in schema.labels}
    fit = Fit(query)

    def respell(match: re.Match[str], group: str, choices: Collection[str]) -> None:
        (start, end), name = match.span(group), reader.name(match, group)
        alike = [
            each for each in choices if each.lower() == name.lower() and len(each) == len(name)
        ]
        if name not in choices and len(alike) == 1:
            fit.query = (
                fit.query[:start] + fit.query[start:end].replace(name, alike[0]) + fit.query[end:]
            )
            fit.mends.append(f"Took {name} as {alike[0]}.")

    reader = _Reader(query)
    for node in reader.labelled_nodes():
        respell(node, "label", labels)
    reader = _Reader(fit.query)
    for label, match in reader.properties():
        if label in labels and reader.name(match, "key") not in (*scope.name_keys, scope.id_key):
            respell(match, "key", labels[label].properties)
    return fit


class _Reader:
    """Searches a copy of the query in which strings, quoted names and comments are blanked out."""

    def __init__(self, query: str) -> None:
        self._query = query
        self._code = "".join(_blanked(kind, text) for kind, text in tokenize(query))
        self._labels: dict[str, set[str]] = defaultdict(set)
        for node in _NODE.finditer(self._code):
            if node["variable"] and node["label"]:
                self._labels[self.name(node, "variable")].add(self.name(node, "label"))
        for match in _REBOUND.finditer(self._code):
            self._labels.pop(self.name(match, 1 if match[1] else 2), None)

    def name(self, match: re.Match[str], group: str | int) -> str:
        text = self._query[slice(*match.span(group))]
        return text[1:-1].replace("``", "`") if text.startswith("`") else text

    def labelled_nodes(self) -> Iterator[re.Match[str]]:
        return (node for node in _NODE.finditer(self._code) if node["label"])

    def edges(self) -> Iterator[tuple[re.Match[str], str | None, str | None]]:
        """Each edge, with the labels of the nodes to its left and right where they are known."""
        for left in _NODE.finditer(self._code):
            edge = _EDGE.match(self._code, left.end())
            if edge and (right := _NODE.match(self._code, edge.end())):
                yield edge, self._label(left), self._label(right)

    def properties(self) -> Iterator[tuple[str, re.Match[str]]]:
        for match in _PROPERTY.finditer(self._code):
            if label := self._label(match):
                yield label, match

    def unreturned_order(self) -> tuple[int, str] | None:
        """Where the columns end, and an aggregate that orders them without being one."""
        match = _LAST_ORDER.search(self._code)
        if not match or match["aggregate"].lower() in match["columns"].lower():
            return None
        return match.end("columns"), self._query[slice(*match.span("aggregate"))]

    def _label(self, match: re.Match[str]) -> str | None:
        if match.groupdict().get("label"):
            return self.name(match, "label")
        labels = self._labels.get(self.name(match, "variable"), set())
        return min(labels) if len(labels) == 1 else None


def _blanked(kind: str, text: str) -> str:
    if kind == "quoted":
        return text[0] + "x" * (len(text) - 2) + text[-1]
    return " " * len(text) if kind in ("space", "unclosed") else text
