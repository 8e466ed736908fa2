"""What a model is told about a domain. It is the same for every question, so it can be cached."""

import re
from collections.abc import Iterable, Iterator, Mapping

from kgplatform.core.graph import DEPENDS_ON
from kgplatform.core.schema import Schema
from kgplatform.core.vocabulary import Vocabulary
from kgplatform.retrievers.context import Context
from kgplatform.store.cypher.syntax import literal, quoted

SCHEMA_CHARACTERS = 6_000

_HOW_MANY = re.compile(
    r"(?<!and )\bhow many\b|^\W*(count|(what is |what.s )?(the )?(total )?number of)\b",
    re.IGNORECASE,
)
_MOST_PROPERTIES = 20
_MOST_PHRASES = 4


def schema_text(context: Context, budget: int = SCHEMA_CHARACTERS) -> str:
    """The commonest patterns and labels that fit the budget, and how many were left out.

    The user's vocabulary follows them, in at most half as much again.
    """
    schema: Schema = context.schema
    by_size = sorted(schema.patterns, key=lambda pattern: -pattern.count)
    patterns = [
        f"(:{quoted(p.source)})-[:{quoted(p.type)}{_keys(p.properties)}]->(:{quoted(p.target)})"
        for p in by_size
    ]
    linked = {label for pattern in by_size for label in (pattern.source, pattern.target)}
    labels = [
        f"(:{quoted(label.name)}{_keys(label.properties)})"
        for label in sorted(schema.labels, key=lambda label: -label.count)
        if label.properties or label.name not in linked
    ]
    lines = _within(labels, budget // 2)
    lines += _within(patterns, budget - sum(map(len, lines)))
    if context.stored.record.learning_graph:
        lines.append(f"{DEPENDS_ON} goes from a concept to its direct prerequisite.")
    if taught := list(_vocabulary_lines(context.vocabulary)):
        lines += ["The owner's words for this graph:", *_within(taught, budget // 2, "more")]
    return "\n".join(lines)


def asks_how_many(question: str) -> bool:
    return bool(_HOW_MANY.search(question))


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


def _keys(properties: Mapping[str, str]) -> str:
    """A type is shown only where a plain value would not match, as with a date or a list."""
    keys = [
        quoted(key[:80]) + (f": {kind}" if re.search("DATE|TIME|LIST|BOOLEAN", kind) else "")
        for key, kind in list(properties.items())[:_MOST_PROPERTIES]
    ]
    keys += [f"and {len(properties) - len(keys)} more"] if len(properties) > len(keys) else []
    return f" {{{', '.join(keys)}}}" if keys else ""


def _within(lines: Iterable[str], budget: int, rest: str = "rarer ones") -> list[str]:
    kept, left_out = [], 0
    for line in lines:
        if len(line) < budget:
            kept.append(line)
            budget -= len(line) + 1
        else:
            left_out += 1
    return [*kept, f"(and {left_out} {rest})"] if left_out else kept
