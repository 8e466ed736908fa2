"""What an agent can ask for and test in a domain, such as `Film.length` and `count(Film)`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from kgplatform.plan.table import DatePart, Function
from kgplatform.retrievers.agents.patterns import OTHER
from kgplatform.retrievers.context import Context

# The columns that are no fields. `Label.*` is nodes with all their properties.
EDGES, EDGE_COUNT, YES_NO, ALL_KEYS = "edges", "count(edges)", "yes_no", ".*"


@dataclass(frozen=True)
class Term:
    """What a field stands for. `kind` is its value's Cypher type.

    `owner` is a label or, with `on_edge`, a relationship type. Several `keys` are multiplied, and
    none is the node or edge itself.
    """

    owner: str
    keys: tuple[str, ...] = ()
    kind: str = "STRING"
    on_edge: bool = False
    function: Function | None = None
    distinct: bool = False
    part: DatePart | None = None

    @property
    def is_node(self) -> bool:
        """Whether it is the node itself, or a count of them."""
        return not (self.keys or self.on_edge)


def terms(context: Context) -> dict[str, Term]:
    """Every field of a domain, by the way that an agent writes it."""
    found: dict[str, Term] = {}
    for pattern in context.schema.patterns:
        found.update(_terms_of(Term(pattern.type, on_edge=True), pattern.properties))
    looped = {p.source for p in context.schema.patterns if p.source == p.target}
    for label in context.schema.labels:
        found[label.name] = found[f"{label.name}.name"] = Term(label.name)
        found.update(_terms_of(Term(label.name), label.properties))
        if label.name in looped:
            other = Term(OTHER + label.name)
            found |= {other.owner: other, **dict(_terms_of(other, {}))}
    for measure in context.vocabulary.measures:
        found[measure.words[0]] = Term(measure.label, measure.factors, "FLOAT", function="sum")
    return found


def _terms_of(whole: Term, properties: Mapping[str, str]) -> Iterator[tuple[str, Term]]:
    yield f"count({whole.owner})", replace(whole, kind="INTEGER", function="count")
    for key, kind in properties.items():
        name, term = f"{whole.owner}.{key}", replace(whole, keys=(key,), kind=kind)
        yield name, term
        counted = replace(term, kind="INTEGER", function="count", distinct=True)
        yield f"count(distinct {name})", counted
        is_number = set(kind.split(" | ")) <= {"INTEGER", "FLOAT"}
        functions: list[Function] = [] if "LIST" in kind or kind == "BOOLEAN" else ["min", "max"]
        functions += ["sum", "avg"] if is_number else []
        yield from ((f"{each}({name})", replace(term, function=each)) for each in functions)
        if "DATE" in kind and "LIST" not in kind:
            yield f"year({name})", replace(term, kind="INTEGER", part="year")


def bare_terms(context: Context) -> dict[str, list[str]]:
    """The fields without their owners, such as `avg(length)`, each with those that it may be."""
    found = defaultdict(list)
    for text, term in terms(context).items():
        if (bare := text.replace(f"{term.owner}.", "", 1)) != text:
            found[bare].append(text)
    return found
