"""The searches that suit a domain: Bloom's search phrases, and Browser's saved scripts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from kgplatform.core.graph import CATEGORY, CATEGORY_NAME, DEPENDS_ON
from kgplatform.core.phrases import words_of
from kgplatform.core.schema import Pattern
from kgplatform.store.cypher.syntax import inline_parameters, quoted
from kgplatform.store.cypher.templates import statement, template
from kgplatform.store.read.domain import Domain

_MOST_PATTERNS = 40
_CATEGORY_TITLE = f"toString(coalesce(n.{CATEGORY_NAME}, n.{CATEGORY}))"


@dataclass(frozen=True)
class Parameter:
    """`suggestions` is a query that lists the values that it can take."""

    suggestions: str
    example: str


@dataclass(frozen=True)
class Phrase:
    """A saved search of one domain. Both `text` and `cypher` have its parameters as $name."""

    text: str
    description: str
    cypher: str
    parameters: Mapping[str, Parameter] = field(default_factory=dict)

    def example(self) -> str:
        values = {name: parameter.example for name, parameter in self.parameters.items()}
        return inline_parameters(self.cypher, values) + ";"


def phrases(domain: Domain) -> list[Phrase]:
    builder = _PhraseBuilder(domain)
    particular = builder.of_a_course() if domain.record.learning_graph else builder.of_any_graph()
    # Two patterns can read the same, and Bloom tells phrases apart by their text.
    return list({each.text: each for each in (*particular, *builder.groups())}.values())


class _PhraseBuilder:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._scope = domain.scope

    def of_a_course(self) -> Iterator[Phrase]:
        later, earlier = self._example(f"-[r:{DEPENDS_ON}]->")
        needs, unlocks = f"-[{{}}:{DEPENDS_ON}{{}}]->", f"<-[{{}}:{DEPENDS_ON}{{}}]-"
        for noun, edge, example in (
            ("prerequisites", needs, later),
            ("dependents", unlocks, earlier),
        ):
            concept = {"concept": self._names(example)}
            step = self._step("concept", edge.format("r", ""))
            yield Phrase(f"{noun} of $concept", f"A concept's direct {noun}", step, concept)
            reach = self._filled(
                "reach",
                node=self._scope.node("start"),
                test=f"{self._scope.name('start')} = $concept",
                edges=edge.format("", "*0.."),
                reached=self._scope.node("n"),
                edge=edge.format("r", ""),
                other=self._scope.node("m"),
            )
            yield Phrase(f"all {noun} of $concept", f"Its {noun} at any depth", reach, concept)
        yield self._path(unlocks.format("", "*0.."), earlier, later)
        test = f"NOT EXISTS {{ (n)-[:{DEPENDS_ON}]->{self._scope.node('m')} }}"
        yield Phrase("foundations", "The concepts with no prerequisites", self._group(test))

    def of_any_graph(self) -> Iterator[Phrase]:
        source, target = self._example("-[r]->")
        step = self._step("node", "-[r]-")
        yield Phrase("neighbours of $node", "All its edges", step, {"node": self._names(source)})
        yield self._path("-[*0..]-", source, target)
        patterns = sorted(self._domain.record.schema.patterns, key=lambda each: -each.count)
        for pattern in patterns[:_MOST_PATTERNS]:
            yield from self._of_pattern(pattern)

    def groups(self) -> Iterator[Phrase]:
        if categories := self._domain.categories:
            example = str(categories[0]["name"] or categories[0]["category"])
            category = Parameter(self._suggestions(_CATEGORY_TITLE), example)
            query = self._group(f"$category IN [toString(n.{CATEGORY}), {_CATEGORY_TITLE}]")
            yield Phrase("category $category", "Its members", query, {"category": category})
        everything = self._group(f"{self._scope.id('n')} IS NOT NULL")
        yield Phrase("whole graph", "The domain, up to 1,000 nodes", everything)

    def _of_pattern(self, pattern: Pattern) -> Iterator[Phrase]:
        edge = f"-[r:{quoted(pattern.type)}]-"
        examples = self._example(f"{edge}>", pattern.source, pattern.target)
        # Only words are kept, since a dollar sign would start a parameter.
        names = pattern.source, pattern.type, pattern.target
        source, verb, target = (" ".join(words_of(name)) for name in names)
        shape = f"({pattern.source})-[{pattern.type}]->({pattern.target})"
        yield Phrase(
            f"{source} $name {verb} which {target}",
            f"{shape}, from its start",
            self._step("name", f"{edge}>", pattern.source, pattern.target),
            {"name": self._names(examples[0], pattern.source)},
        )
        yield Phrase(
            f"which {source} {verb} {target} $name",
            f"{shape}, from its end",
            self._step("name", f"<{edge}", pattern.target, pattern.source),
            {"name": self._names(examples[1], pattern.target)},
        )

    def _step(
        self, parameter: str, edge: str, label: str | None = None, other: str | None = None
    ) -> str:
        return self._filled(
            "step",
            node=self._scope.node("n", label),
            test=f"{self._scope.name('n')} = ${parameter}",
            edge=edge,
            other=self._scope.node("m", other),
        )

    def _path(self, edges: str, start: str, goal: str) -> Phrase:
        query = self._filled(
            "path",
            start=self._scope.node("start"),
            start_name=self._scope.name("start"),
            goal=self._scope.node("goal"),
            goal_name=self._scope.name("goal"),
            edges=edges,
            confined=self._scope.contains("m"),
        )
        ends = {"start": self._names(start), "goal": self._names(goal)}
        return Phrase("path from $start to $goal", "A shortest path", query, ends)

    def _group(self, test: str) -> str:
        return self._filled("group", node=self._scope.node("n"), test=test)

    def _names(self, example: str, label: str | None = None) -> Parameter:
        return Parameter(self._suggestions(self._scope.name("n"), label), example)

    def _suggestions(self, value: str, label: str | None = None) -> str:
        return self._filled("suggestions", node=self._scope.node("n", label), value=value)

    def _example(
        self, edge: str, label: str | None = None, other: str | None = None
    ) -> tuple[str, str]:
        scope = self._scope
        slots = {
            "node": scope.node("n", label),
            "edge": edge,
            "other": scope.node("m", other),
            "id": scope.id("n"),
            "name": scope.name("n"),
            "other_name": scope.name("m"),
        }
        rows = self._domain.database.scan(statement("bloom/example", slots, domain=scope.domain))
        if rows:
            return rows[0]["source"], rows[0]["target"]
        only = next((node.name for node in self._domain.nodes.values()), "")
        return only, only

    def _filled(self, name: str, /, **slots: str) -> str:
        return inline_parameters(
            template(f"bloom/{name}").fill(**slots), {"domain": self._scope.domain}
        )
