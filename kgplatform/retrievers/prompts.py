"""What a model is told about a domain. It is the same for every question, so it can be cached."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from kgplatform.core.graph import DEPENDS_ON
from kgplatform.core.schema import Schema
from kgplatform.core.vocabulary import Vocabulary
from kgplatform.retrievers.context import Context
from kgplatform.store.cypher.syntax import literal, quoted

SCHEMA_CHARACTERS = 6_000

_MOST_PROPERTIES = 20
_MOST_PHRASES = 4


def schema_text(context: Context, *, as_cypher: bool = True) -> str:
    """The domain's schema. The user's vocabulary follows it, in at most half as much again."""
    lines = [described(context.schema, as_cypher=as_cypher)]
    if context.stored.record.learning_graph:
        lines.append(f"{DEPENDS_ON} goes from a concept to its direct prerequisite.")
    if taught := list(_vocabulary_lines(context.vocabulary)):
        lines += [
            "The owner's words for this graph:",
            *_within(taught, SCHEMA_CHARACTERS // 2, "more"),
        ]
    return "\n".join(lines)


def described(schema: Schema, *, as_cypher: bool) -> str:
    """The commonest patterns and labels that fit the budget, and how many were left out."""
    spelt, budget = quoted if as_cypher else str, SCHEMA_CHARACTERS
    form = "(:{})-[:{}]->(:{})" if as_cypher else "{} {} {}"
    by_size = sorted(schema.patterns, key=lambda pattern: -pattern.count)
    links = [form.format(*map(spelt, (p.source, p.type, p.target))) for p in by_size]
    linked = {label for pattern in by_size for label in (pattern.source, pattern.target)}
    labels = sorted(schema.labels, key=lambda label: -label.count)
    # A model copies a pattern whole, so properties stand apart from the patterns.
    owners = [(n.name, n.properties) for n in labels if n.properties or n.name not in linked]
    owners += [(pattern.type, pattern.properties) for pattern in by_size if pattern.properties]
    keys = _within((f"{spelt(name)}: {_keys(own, spelt)}" for name, own in owners), budget // 2)
    return "\n".join([*_within(links, budget - sum(map(len, keys))), *dict.fromkeys(keys)])


def _vocabulary_lines(vocabulary: Vocabulary) -> Iterator[str]:
    """What a model could least guess comes first, since the last lines may be left out."""

    def line(meaning: str, phrases: tuple[str, ...]) -> str:
        return f"{meaning} = {', '.join(phrases[:_MOST_PHRASES])}"

    if vocabulary.symmetric:
        yield f"Follow in both directions: {', '.join(map(quoted, vocabulary.symmetric))}"
    for measure in vocabulary.measures:
        product = " * ".join(map(quoted, measure.factors))
        yield line(f"sum({product}) over {quoted(measure.label)}", measure.words)
    for path in vocabulary.paths:
        steps = (
            f"{'<' * (way == 'in')}-[:{quoted(name)}]-{'>' * (way == 'out')}(:{quoted(label)})"
            for name, way, label in path.steps
        )
        yield line(f"(:{quoted(path.start)}){''.join(steps)}", path.words)
    yield from (line(name, phrases) for name, phrases in vocabulary.words.items())
    yield from (line(literal(value), phrases) for value, phrases in vocabulary.values.items())
    for pin in vocabulary.questions:
        yield f"{pin.question} = {pin.cypher.strip()} (write each $value in)"


def _keys(properties: Mapping[str, str], spelt: Callable[[str], str]) -> str:
    """A type is shown only where a plain value would not match, as with a date or a list."""
    keys = [
        spelt(key[:80]) + (f" ({kind})" if re.search("DATE|TIME|LIST|BOOLEAN", kind) else "")
        for key, kind in list(properties.items())[:_MOST_PROPERTIES]
    ]
    keys += [f"and {len(properties) - len(keys)} more"] if len(properties) > len(keys) else []
    return ", ".join(keys)


def _within(lines: Iterable[str], budget: int, rest: str = "rarer ones") -> list[str]:
    kept, left_out = [], 0
    for line in lines:
        if len(line) < budget:
            kept.append(line)
            budget -= len(line) + 1
        else:
            left_out += 1
    return [*kept, f"(and {left_out} {rest})"] if left_out else kept
