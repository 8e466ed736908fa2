"""The CKG paper's five types of question, for any learning graph."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from kgplatform.bench.cases import T1, T2, T3, T4, T5, Case, Gold, QuestionSet, T, Triple
from kgplatform.bench.gold import GoldQueries
from kgplatform.core.errors import UsageError
from kgplatform.core.graph import CATEGORY, CONCEPT, DEPENDS_ON
from kgplatform.plan.evidence import Cypher
from kgplatform.store.read.domain import id_order

# The paper's number of questions of each type. None means one for every category.
_COUNTS = {T1: 50, T2: 50, T3: 25, T4: None, T5: 38}
_MOST_FOUNDATIONS = 50
_MOST_TIES = 100
_WHY_SKIPPED = {
    T1: "no concept has a name of its own",
    T2: "no concept has a prerequisite",
    T3: "no concept is two to five steps from a foundation",
    T4: "no concept has a category",
    T5: "no concept has a prerequisite",
}


def generate(queries: GoldQueries, seed: int, per_category: int | None) -> QuestionSet:
    name = queries.domain.name
    if not queries.domain.record.learning_graph:
        raise UsageError(f"{name} is not a learning graph. Use --suite structural for it.")
    writer = _CaseWriter(queries, seed)
    streams = (writer.entities, writer.dependencies, writer.paths, writer.categories, writer.pairs)
    questions = QuestionSet()
    for (category, count), stream in zip(_COUNTS.items(), streams, strict=True):
        cases = list(islice(stream(), per_category or count))
        questions.cases += cases
        if not cases:
            questions.skipped.setdefault(name, {})[category] = _WHY_SKIPPED[category]
    return questions


class _CaseWriter:
    def __init__(self, queries: GoldQueries, seed: int) -> None:
        self._queries, self._seed = queries, seed
        self._name = {node.id: node.name for node in queries.domain.nodes.values()}
        scope = queries.domain.scope
        self._to_prerequisite = {"link": f"-[r:{DEPENDS_ON}]->{scope.node('n')}"}
        rows = queries.rows(queries.query("concepts", {"node": scope.node("n", CONCEPT)}))
        self._rows = {row["id"]: row for row in sorted(rows, key=lambda r: id_order(r["id"]))}
        self._nameable = [node_id for node_id in self._rows if queries.is_unique(node_id)]

    def entities(self) -> Iterator[Case]:
        for concept in self._shuffled(self._nameable, T1):
            cypher = self._queries.query("details", a=concept, key=CATEGORY)
            category = self._queries.rows(cypher)[0]["value"]
            words = (self._name[concept], CONCEPT if category is None else str(category))
            gold = Gold(nodes=(concept,), words=words)
            yield self._case(T1, concept, f"What is {words[0]}?", 0, [gold], cypher)

    def dependencies(self) -> Iterator[Case]:
        for concept in self._shuffled(self._nameable, T2):
            if self._rows[concept]["prerequisites"]:
                cypher = self._queries.query("neighbours", self._to_prerequisite, a=concept)
                needed = self._queries.ids(cypher)
                gold = self._gold(needed, [(concept, each) for each in needed])
                question = f"What are the prerequisites for {self._name[concept]}?"
                yield self._case(T2, concept, question, 1, [gold], cypher)

    def paths(self) -> Iterator[Case]:
        foundations = [c for c in self._nameable if not self._rows[c]["prerequisites"]]
        pairs = [
            (start, goal)
            for start in self._shuffled(foundations, T3)[:_MOST_FOUNDATIONS]
            for goal in self._queries.ids(self._queries.query("distant_dependents", a=start))
            if goal in self._rows and self._queries.is_unique(goal)
        ]
        # The paper's chains end at terminal concepts. Others fill in if those are too few.
        pairs = sorted(self._shuffled(pairs, T3), key=lambda p: not self._rows[p[1]]["terminal"])
        for start, goal in pairs:
            cypher = self._queries.query("shortest_paths", a=start, b=goal, limit=_MOST_TIES + 1)
            paths = sorted({tuple(row["ids"]) for row in self._queries.rows(cypher)})
            if len(paths) <= _MOST_TIES and all(i in self._name for path in paths for i in path):
                golds = [self._gold(p, list(pairwise(p[::-1])), ordered=True) for p in paths]
                ends = f"from {self._name[start]} to {self._name[goal]}"
                question = f"What is the prerequisite chain {ends}?"
                yield self._case(T3, f"{start}_{goal}", question, len(paths[0]) - 1, golds, cypher)

    def categories(self) -> Iterator[Case]:
        categories = [row["category"] for row in self._rows.values()]
        for category in sorted({c for c in categories if isinstance(c, str | int)}, key=str):
            cypher = self._queries.query("members", category=category)
            gold = self._gold(self._queries.ids(cypher), None)
            question = f"List all {category} concepts in this knowledge graph"
            yield self._case(T4, str(category), question, 0, [gold], cypher)

    def pairs(self) -> Iterator[Case]:
        pairs = [
            (a, b)
            for a in self._nameable
            for b in sorted(self._rows[a]["prerequisites"])
            if a != b and b in self._rows and self._queries.is_unique(b)
        ]
        slots = self._to_prerequisite | {"not": "", "second_edge": f"-[:{DEPENDS_ON}]->"}
        for a, b in self._shuffled(pairs, T5):
            cypher = self._queries.query("two_anchors", slots, a=a, b=b)
            shared = self._queries.ids(cypher)
            links = [(a, b), *((end, each) for each in shared for end in (a, b))]
            links += [(b, a)] if a in self._rows[b]["prerequisites"] else []
            gold = self._gold([a, b, *shared], links)
            question = f"How does {self._name[a]} relate to {self._name[b]}?"
            yield self._case(T5, f"{a}_{b}", question, 1, [gold], cypher)

    def _gold(
        self, nodes: Sequence[str], links: list[tuple[str, str]] | None, *, ordered: bool = False
    ) -> Gold:
        ids = tuple(dict.fromkeys(nodes))
        edges: tuple[Triple, ...] | None = None
        if links is not None:
            edges = tuple(dict.fromkeys((source, DEPENDS_ON, target) for source, target in links))
        return Gold(
            nodes=ids, edges=edges, words=tuple(map(self._name.__getitem__, ids)), ordered=ordered
        )

    def _case(
        self, category: str, key: str, question: str, hops: int, golds: list[Gold], cypher: Cypher
    ) -> Case:
        domain = self._queries.domain.name
        ids = [i for gold in golds for i in gold.nodes or ()]
        ids += [edge[0] for edge in golds[0].edges or ()]
        return Case(
            id=f"{domain}_{category[:2]}_{key}",
            domain=domain,
            question=question,
            gold=golds[0],
            tied=tuple(golds[1:]),
            category=category,
            hop_depth=hops,
            names=self._queries.names(ids),
            cypher=(cypher,),
        )

    def _shuffled(self, items: Sequence[T], category: str) -> list[T]:
        return random.Random(f"{self._seed} {category}").sample(items, len(items))
