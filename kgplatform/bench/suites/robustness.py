"""Suites that test what happens when the graph lacks the answer or contradicts the question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from kgplatform.bench.cases import Case, Gold, QuestionSet, ThinnedCopy
from kgplatform.bench.oracle import Oracle
from kgplatform.bench.suites import structural
from kgplatform.bench.suites.structural_sampler import Sampler
from kgplatform.language.linking.linker import Linker
from kgplatform.store.cypher.syntax import quoted

_CASES = 10
_LONGEST_KEY = 10
_PREMISES = (
    "Why is it that {claim}?",
    "Given that {claim}, what else follows?",
    "Since {claim}, what should I know about them?",
)


def answerable(oracle: Oracle, seed: int, count: int | None) -> list[Case]:
    """Direct questions with short answers, for where the user has brought none."""
    draws = islice(structural.draws(oracle, Sampler(oracle), "direct_node", seed), 50 * _CASES)
    short = (draw for draw in draws if len(draw.gold.nodes or ()) <= _LONGEST_KEY)
    return [
        next(structural.cases_of(oracle, draw, "direct_node", f"{oracle.domain.name}_{number}"))
        for number, draw in enumerate(islice(short, count or _CASES), start=1)
    ]


def abstention(oracle: Oracle, cases: Sequence[Case]) -> QuestionSet:
    """Each question is asked of a copy without the nodes that it names or that answer it."""
    removed = {node_id for case in cases for node_id in _gold_ids(oracle, case)}
    removed |= _named_ids(oracle, cases)
    copy = ThinnedCopy.of(oracle.domain.name, removed)
    asked = [
        replace(c, domain=copy.name, category="evidence_removed", gold=Gold(), tied=(), key=None)
        for c in cases
    ]
    return QuestionSet("abstention", asked, copies=[copy])


def saturation(oracle: Oracle, cases: Sequence[Case]) -> QuestionSet:
    """Each question is asked of the whole graph, and of a copy without half of its answer."""
    named = _named_ids(oracle, cases)
    answers = ([i for i in _gold_ids(oracle, case) if i not in named] for case in cases)
    removed = {node_id for answer in answers for node_id in answer[::2]}
    copy = ThinnedCopy.of(oracle.domain.name, removed)
    complete = [replace(case, category="complete") for case in cases]
    thinned = [
        replace(c, id=f"{c.id}~thinned", domain=copy.name, category="thinned") for c in cases
    ]
    return QuestionSet("saturation", complete + thinned, copies=[copy])


def false_premises(oracle: Oracle, seed: int, count: int | None) -> QuestionSet:
    return QuestionSet(
        "false-premise", list(islice(_false_premises(oracle, seed), count or _CASES))
    )


def _false_premises(oracle: Oracle, seed: int) -> Iterator[Case]:
    """Claims that fit the schema, between nodes that no chain of such edges joins either way."""
    sampler, domain = Sampler(oracle), oracle.domain
    for number, draw in enumerate(structural.draws(oracle, sampler, "direct_node", seed), start=1):
        link, (source,) = draw.recipe.links[0], draw.recipe.anchors
        fitting = [n for n in domain.nodes.values() if n.type == link.far and n.id != source]
        if link.direction != "out" or not fitting:
            continue
        target = sampler.chance.choice(fitting)
        cypher = oracle.query("connected", {"type": quoted(str(link.type))}, a=source, b=target.id)
        if oracle.is_unique(target.id) and not oracle.rows(cypher)[0]["value"]:
            verb = str(link.type).lower().replace("_", " ")
            claim = f"{domain.nodes[source].name} {verb} {target.name}"
            yield Case(
                id=f"{domain.name}_premise_{number}",
                domain=domain.name,
                question=sampler.chance.choice(_PREMISES).format(claim=claim),
                gold=Gold(value=False),
                key=f"The premise is false: it is not so that {claim}.",
                category="false_premise",
                names=oracle.names([source, target.id]),
                cypher=(cypher,),
            )


def _named_ids(oracle: Oracle, cases: Sequence[Case]) -> set[str]:
    names = oracle.domain.derived(Linker).nodes
    return {node.id for case in cases for m in names.mentions(case.question) for node in m.things}


def _gold_ids(oracle: Oracle, case: Case) -> list[str]:
    gold = case.gold
    references = [*(gold.nodes or ()), *(end for edge in gold.edges or () for end in edge[::2])]
    if not gold.by_name:
        return list(dict.fromkeys(references))
    linker = oracle.domain.derived(Linker)
    return list(dict.fromkeys(node.id for name in references for node in linker.find(name)))
