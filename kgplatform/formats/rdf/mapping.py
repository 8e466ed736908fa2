"""Makes a node of each resource, with its types as labels and its literals as properties."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from kgplatform.core import limits
from kgplatform.core.graph import Scalar
from kgplatform.files.tables.table import spelling
from kgplatform.formats.builder import GraphBuilder
from kgplatform.formats.rdf import terms
from kgplatform.formats.rdf.owl import SUBCLASS, TYPE, Statement, Statements
from kgplatform.formats.rdf.terms import BLANK, OWL, SKOS, Literal, Triple, local_name

# These go by local name, since each vocabulary has its own `name` and its own `homepage`.
_NAMES = ("prefLabel", "label", "name")
_ALIASES = ("altLabel", "hiddenLabel", "alternateName", "hasExactSynonym")
_OTHER_NAMES = {"title", "firstname", "givenname", "lastname", "familyname", "fullname"}
_ADDRESSES = {
    *("homepage", "page", "url", "mbox", "phone", "image", "img", "depiction", "license"),
    *("seeAlso", "isDefinedBy", "sameAs", "imports", "versionIRI"),
}
_IMPLIED_LABELS = {SUBCLASS: "Class", SKOS + "broader": "Concept", SKOS + "narrower": "Concept"}
_CONNECTIVES = {OWL + "unionOf": " or ", OWL + "intersectionOf": " and ", OWL + "oneOf": " or "}
_CODE = re.compile(r"[A-Za-z]*[_:-]?[0-9][0-9A-Fa-f_-]*")


def add_triples(
    builder: GraphBuilder, path: Path, triples: Sequence[Triple], prefixes: Mapping[str, str]
) -> None:
    statements = Statements(terms.with_stable_blank_ids(triples))
    resources = _Resources(statements.about, prefixes)
    edges = [(node, each) for node in statements.about for each in resources.links(node)]
    implied = {
        end: label
        for node, each in edges
        if (label := _IMPLIED_LABELS.get(each.predicate))
        for end in (node, each.value)
    }
    for node in dict.fromkeys([*statements.about, *(str(each.value) for _, each in edges)]):
        labels = resources.labels(node) or [implied.get(node, "Resource")]
        builder.add_node(path, None, node, resources.name(node), labels, resources.properties(node))
    # OWL can say one thing in several ways, which is no repeat in the file.
    for node, edge_type, target, details in dict.fromkeys(
        (node, resources.edge_type(each), str(each.value), tuple(each.details.items()))
        for node, each in edges
    ):
        builder.add_edge(path, None, node, edge_type, target, dict(details))
    if statements.skipped_notes:
        message = f"{statements.skipped_notes:,} note(s) on axioms (owl:Axiom) were left out."
        builder.warn(path, None, f"{message} The axioms themselves are loaded.")
    if imports := [value for _, predicate, value in triples if predicate == OWL + "imports"]:
        message = f"imports {len(imports)} other file(s), such as {imports[0]}. None is fetched."
        builder.warn(path, None, f"{message} To have them too, merge them into this one.")


class _Resources:
    def __init__(self, about: Mapping[str, list[Statement]], prefixes: Mapping[str, str]) -> None:
        self._about = about
        every = [each for statements in about.values() for each in statements]
        tags = Counter(
            _language(each.value)
            for each in every
            if isinstance(each.value, Literal) and each.value.language
        )
        self._language = (
            "en" if "en" in tags else max(sorted(tags), key=tags.__getitem__, default="")
        )
        self._local = {iri: local_name(iri) for iri in {each.predicate for each in every}}
        classes = {str(each.value) for each in every if _is_named_class(each)}
        self._labels = terms.distinct_names({iri: self._word(iri) for iri in classes}, prefixes)
        self._keys = terms.distinct_names({iri: self._word(iri) for iri in self._local}, prefixes)

    def labels(self, node: str) -> list[str]:
        classes = [str(each.value) for each in self._about.get(node, ()) if _is_named_class(each)]
        telling = [iri for iri in classes if iri not in (OWL + "NamedIndividual", OWL + "Thing")]
        return [self._labels[iri] for iri in telling or classes]

    def links(self, node: str) -> list[Statement]:
        return [each for each in self._about[node] if self._is_link(each)]

    def edge_type(self, link: Statement) -> str:
        return "instanceOf" if link.predicate == TYPE else self._keys[link.predicate]

    def name(self, node: str) -> str:
        """Returns no name where the builder can make a better one from the node's properties."""
        if stated := self._stated_name(node):
            return stated
        statements = self._about.get(node, ())
        if node.startswith(BLANK):
            return self._class_expression(statements)
        texts = {
            spelling(self._local[each.predicate])
            for each in statements
            if isinstance(each.value, Literal) and isinstance(each.value.value, str)
        }
        local = local_name(node)
        has_better = texts & _OTHER_NAMES or (texts and _CODE.fullmatch(local))
        return "" if has_better else local.replace("_", " ")

    def properties(self, node: str) -> dict[str, Any]:
        name, aliases = self._stated_name(node), set()
        values: dict[str, list[Scalar]] = defaultdict(list)
        statements = self._about.get(node, ())
        for each in sorted(statements, key=lambda s: (s.details.get("position", 0), repr(s.value))):
            if self._is_link(each) or _is_named_class(each):
                continue
            literal = each.value if isinstance(each.value, Literal) else Literal(each.value)
            key, local = self._keys[each.predicate], self._local[each.predicate]
            if local in _ALIASES or (local in _NAMES and _fits_a_name(literal)):
                aliases.add(str(literal.value).strip())
                if self._is_main(literal):
                    continue
            if not self._is_main(literal):
                key += "_" + literal.language.replace("-", "_")
            values[key].append(literal.value)
        single = {key: items[0] if len(items) == 1 else items for key, items in values.items()}
        others = sorted((aliases | set(map(str, values.get("aliases", ())))) - {name, ""})
        return single | ({"aliases": others} if others else {})

    def _stated_name(self, node: str) -> str:
        candidates = [
            (not self._is_main(value), _NAMES.index(key), value.language, str(value.value).strip())
            for predicate, value, _ in self._about.get(node, ())
            if (key := self._local[predicate]) in _NAMES
            and isinstance(value, Literal)
            and _fits_a_name(value)
        ]
        return min(candidates)[-1] if candidates else ""

    def _class_expression(self, statements: Iterable[Statement]) -> str:
        """Names a union or an intersection after its members, if they have names."""
        parts = [each for each in statements if each.predicate in _CONNECTIVES]
        if not parts or any(str(each.value).startswith(BLANK) for each in parts):
            return ""
        names = (
            self.name(value) or local_name(value) if isinstance(value, str) else str(value.value)
            for _, value, _ in parts
        )
        return _CONNECTIVES[parts[0].predicate].join(names)[: limits.NAME_CHARACTERS]

    def _word(self, iri: str) -> str:
        """Names a class or a predicate by its IRI, or by its label if the IRI ends in a code."""
        local = local_name(iri)
        return (_CODE.fullmatch(local) and "_".join(self._stated_name(iri).split())) or local

    def _is_link(self, statement: Statement) -> bool:
        predicate, value, _ = statement
        if isinstance(value, Literal):
            return False
        if predicate == TYPE:
            return value.startswith(BLANK) or (
                value in self._about and not terms.is_standard(value)
            )
        return value in self._about or self._local[predicate] not in _ADDRESSES

    def _is_main(self, literal: Literal) -> bool:
        return _language(literal) in ("", self._language)


def _is_named_class(statement: Statement) -> bool:
    predicate, value, _ = statement
    return predicate == TYPE and isinstance(value, str) and not value.startswith(BLANK)


def _fits_a_name(literal: Literal) -> bool:
    return 0 < len(str(literal.value).strip()) <= limits.NAME_CHARACTERS


def _language(literal: Literal) -> str:
    return literal.language.partition("-")[0]
