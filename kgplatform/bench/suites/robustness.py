"""Suites that test what happens when the graph lacks the answer or contradicts the question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from kgplatform.bench.cases import Case, Gold, QuestionSet, ScratchDomain
from kgplatform.bench.gold import GoldQueries
from kgplatform.bench.suites import structural
from kgplatform.bench.suites.structural.sampler import Sampler
from kgplatform.language.linking.linker import Linker
from kgplatform.store.cypher.syntax import quoted

_CASES = 10
_LONGEST_KEY = 10
_PREMISES = (
    "Why is it that {claim}?",
    "Given that {claim}, what else follows?",
    "Since {claim}, what should I know about them?",
)


def answerable(queries: GoldQueries, seed: int, count: int | None) -> QuestionSet:
    """Direct questions with short answers, for the two suites below if the user gives none."""
    draws = islice(structural.draws(queries, Sampler(queries), "direct_node", seed), 50 * _CASES)
    short = (draw for draw in draws if len(draw.gold.nodes or ()) <= _LONGEST_KEY)
    cases = [
        next(structural.cases_of(queries, draw, "direct_node", f"{queries.domain.name}_{number}"))
        for number, draw in enumerate(islice(short, count or _CASES), start=1)
    ]
    return QuestionSet(cases)


def abstention(queries: GoldQueries, cases: Sequence[Case]) -> QuestionSet:
    """Each question is asked of a copy without the nodes that it names or that answer it."""
    removed = {node_id for case in cases for node_id in _gold_ids(queries, case)}
    removed |= _named_ids(queries, cases)
    copy = ScratchDomain.of(queries.domain.name, removed)
    asked = [
        replace(c, domain=copy.name, category="evidence_removed", gold=Gold(), tied=(), key=None)
        for c in cases
    ]
    return QuestionSet(asked, copies=[copy])


def saturation(queries: GoldQueries, cases: Sequence[Case]) -> QuestionSet:
    """Each question is asked of the whole graph, and of a copy without half of its answer."""
    named = _named_ids(queries, cases)
    answers = ([i for i in _gold_ids(queries, case) if i not in named] for case in cases)
    removed = {node_id for answer in answers for node_id in answer[::2]}
    copy = ScratchDomain.of(queries.domain.name, removed)
    complete = [replace(case, category="complete") for case in cases]
    thinned = [
        replace(c, id=f"{c.id}~thinned", domain=copy.name, category="thinned") for c in cases
    ]
    return QuestionSet(complete + thinned, copies=[copy])


def false_premises(queries: GoldQueries, seed: int, count: int | None) -> QuestionSet:
    return QuestionSet(list(islice(_false_premises(queries, seed), count or _CASES)))


def _false_premises(queries: GoldQueries, seed: int) -> Iterator[Case]:
    """Claims that fit the schema, between nodes that no chain of such edges joins either way."""
    sampler, domain = Sampler(queries), queries.domain
    for number, draw in enumerate(structural.draws(queries, sampler, "direct_node", seed), start=1):
        link, (source,) = draw.spec.links[0], draw.spec.anchors
        fitting = [n for n in domain.nodes.values() if n.type == link.far and n.id != source]
        if link.direction != "out" or not fitting:
            continue
        target = sampler.chance.choice(fitting)
        cypher = queries.query("connected", {"type": quoted(str(link.type))}, a=source, b=target.id)
        if queries.is_unique(target.id) and not queries.rows(cypher)[0]["value"]:
            verb = str(link.type).lower().replace("_", " ")
            claim = f"{domain.nodes[source].name} {verb} {target.name}"
            yield Case(
                id=f"{domain.name}_premise_{number}",
                domain=domain.name,
                question=sampler.chance.choice(_PREMISES).format(claim=claim),
                gold=Gold(value=False),
                key=f"The premise is false: it is not so that {claim}.",
                category="false_premise",
                names=queries.names([source, target.id]),
                cypher=(cypher,),
            )


def _named_ids(queries: GoldQueries, cases: Sequence[Case]) -> set[str]:
    names = queries.domain.derived(Linker).nodes
    return {node.id for case in cases for m in names.mentions(case.question) for node in m.things}


def _gold_ids(queries: GoldQueries, case: Case) -> list[str]:
    gold = case.gold
    references = [*(gold.nodes or ()), *(end for edge in gold.edges or () for end in edge[::2])]
    if not gold.by_name:
        return list(dict.fromkeys(references))
    linker = queries.domain.derived(Linker)
    return list(dict.fromkeys(node.id for name in references for node in linker.find(name)))
