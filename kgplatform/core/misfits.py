"""Says where a vocabulary names something that a schema lacks, and what may have been meant."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches

from kgplatform.core.schema import Schema
from kgplatform.core.vocabulary import NamedPath, Vocabulary


def misfits(vocabulary: Vocabulary, schema: Schema) -> Iterator[str]:
    types = {pattern.type for pattern in schema.patterns}
    labels = {label.name for label in schema.labels}
    # Every node has a name and an id, which a schema does not list.
    pairs = [(each.name, key) for each in schema.labels for key in ("name", "id", *each.properties)]
    keys = {key for _, key in pairs} | {key for p in schema.patterns for key in p.properties}
    names = labels | types | keys | set(map(".".join, pairs))
    numbers = {
        f"{label.name}.{key}"
        for label in schema.labels
        for key, kind in label.properties.items()
        if "INTEGER" in kind or "FLOAT" in kind
    }
    factors = [f"{each.label}.{key}" for each in vocabulary.measures for key in each.factors]
    for kind, used, known in (
        ("label, relationship type or property", vocabulary.words, names),
        ("relationship type", vocabulary.symmetric, types),
        ("property that holds numbers", factors, numbers),
    ):
        yield from (unknown(kind, name, known) for name in used if name not in known)
    patterns = {f"({p.source})-[{p.type}]->({p.target})" for p in schema.patterns}
    for path in vocabulary.paths:
        for step, reverse in _steps(path):
            if step not in patterns:
                near = [reverse] if reverse in patterns else patterns
                yield unknown("pattern of the graph", step, near)


def unknown(kind: str, name: str, known: Collection[str]) -> str:
    """
    >>> unknown("label", "persn", ["Person", "Film"])
    "'persn' is not a label. Did you mean 'Person'?"
    """
    by_case = {each.casefold(): each for each in sorted(known)}
    close = get_close_matches(name.casefold(), by_case, n=1)
    hint = f"Did you mean '{by_case[close[0]]}'?" if close else "Correct it, or remove it."
    return f"'{name}' is not a {kind}. {hint}"


def _steps(path: NamedPath) -> Iterator[tuple[str, str]]:
    """Each step as the pattern that it needs, and as that pattern the wrong way round."""
    here = path.start
    for edge_type, direction, there in path.steps:
        out, back = f"({here})-[{edge_type}]->({there})", f"({there})-[{edge_type}]->({here})"
        yield (out, back) if direction == "out" else (back, out)
        here = there
