"""Triples as plain values, and the readable names of IRIs."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from kgplatform.core.graph import Scalar

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
BLANK = "_:"

_ROUNDS = 3


class Literal(NamedTuple):
    value: Scalar
    language: str = ""


# A resource is its IRI, or `_:` and an id if it is a blank node.
Term: TypeAlias = str | Literal
Triple: TypeAlias = tuple[str, str, Term]


def is_standard(iri: str) -> bool:
    return iri.startswith((RDF, RDFS, OWL, SKOS))


def local_name(iri: str) -> str:
    """Returns the last part of an IRI.

    >>> local_name("http://example.org/people/Ann%20Lee"), local_name("urn:shop:Tea")
    ('Ann Lee', 'Tea')
    """
    parts = re.split("[#/]" if "/" in iri or "#" in iri else ":", iri.rstrip("#/"))
    return unquote(parts[-1]) or iri


def distinct_names(names: Mapping[str, str], prefixes: Mapping[str, str]) -> dict[str, str]:
    """Puts its vocabulary's prefix before each name that several IRIs share.

    >>> distinct_names({"a/title": "title", "b/title": "title"}, {"a/": "dc"})
    {'a/title': 'dc_title', 'b/title': 'b_title'}
    """
    uses, result = Counter(names.values()), {}
    taken = set(names.values())
    for iri, name in sorted(names.items()):
        if uses[name] > 1 and not is_standard(iri):
            namespace = re.sub(r"[^#/:]*$", "", iri)
            name = stem = f"{prefixes.get(namespace) or local_name(namespace)}_{name}"
            number = 1
            while name in taken:
                name = f"{stem}_{(number := number + 1)}"
            taken.add(name)
        result[iri] = name
    return result


def with_stable_blank_ids(triples: Sequence[Triple]) -> list[Triple]:
    """Gives each blank node an id that depends on what is said around it, and on nothing else.

    rdflib's own ids are random, and its canonical form takes minutes on a small ontology.
    """
    around: dict[str, list[tuple[str, Term]]] = defaultdict(list)
    for subject, predicate, value in triples:
        if subject.startswith(BLANK):
            around[subject].append((predicate, value))
        if isinstance(value, str) and value.startswith(BLANK):
            around[value].append((f"^{predicate}", subject))
    hashes: dict[Term, str] = dict.fromkeys(around, "")
    for _ in range(_ROUNDS):
        hashes = {
            node: _hash(f"{predicate} {hashes.get(other, other)!r}" for predicate, other in links)
            for node, links in around.items()
        }
    ids: dict[Term, str] = {}
    twins: Counter[str] = Counter()
    for node, digest in hashes.items():
        twins[digest] += 1
        ids[node] = f"{BLANK}{digest}" + (f"-{twins[digest]}" if twins[digest] > 1 else "")
    return [(ids.get(s, s), predicate, ids.get(o, o)) for s, predicate, o in triples]


def _hash(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(texts)).encode()).hexdigest()[:12]
