"""Asks one system one question, and records its answer as an `Outcome`."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kgplatform.answer.answer import Answer
from kgplatform.answer.asking import Asker, failure
from kgplatform.answer.table import table_of
from kgplatform.bench.cases import Case
from kgplatform.bench.gold import GoldQueries
from kgplatform.bench.outcomes import Outcome
from kgplatform.bench.suites.base import Setup
from kgplatform.bench.suites.questions import judge
from kgplatform.bench.suites.questions.systems import System
from kgplatform.core.errors import DomainError, ModelError
from kgplatform.language.linking.keys import name_key
from kgplatform.language.linking.linker import Linker
from kgplatform.models.model import Model
from kgplatform.plan.evidence import Edge, Evidence, Node, Passage
from kgplatform.retrievers.context import Options
from kgplatform.retrievers.facts import fact_lines
from kgplatform.retrievers.registry import AUTO
from kgplatform.store.read.domain import Domain

TokenCounter = Callable[[str], int]

# Far above any gold, so that a score never depends on where a result was cut.
_RESULT_LIMIT = 100_000


def ask(
    setup: Setup,
    model: Model | None,
    count_tokens: TokenCounter | None,
    system: System,
    case: Case,
    repeat: int,
) -> Outcome:
    """The retriever is given the question's text and its domain, and never the case."""
    settings, models = setup.settings, setup.models
    seed, natural = settings.seed + repeat, settings.natural_evidence
    options = Options(_RESULT_LIMIT, seed, natural, settings.relevance_filter)
    # These suites score a text retriever on all that it found, and `auto` on what a user gets.
    options = replace(options, picks_sentences=system.name == AUTO)
    coach = models.named(settings.coach) if settings.coach else None
    asker = Asker(setup.catalog, options, model, coach, settings.generate, models.budget)
    try:
        answer = asker.ask(case.question, case.domain, system.retriever_for(case))
        queries = setup.catalog.open(case.domain).derived(GoldQueries)
    except DomainError as error:
        answer, queries = failure(case.question, system.name, error), None

    shown = answer.evidence
    if settings.generate and answer.retrieved and not case.gold.is_decline:
        # If the writer fails or declines, that costs the prose its score, not the evidence.
        steps = shown.steps or answer.retrieved.steps
        shown = replace(answer.retrieved, prose=shown.prose, steps=steps)
    fields = _observe(case, replace(answer, evidence=shown), queries)
    if count_tokens:
        fields |= _token_counts(case, shown, count_tokens, natural)
    if settings.generate:
        prose = answer.text if answer.status == "answered" else ""
        fields["text"] = re.sub(r"\[[\d, ]+\]", "", prose)  # Citations are not words.
    if settings.judge:
        try:
            session = setup.session(settings.judge, seed)
            fields["grades"] = judge.grade(case, answer, session, natural=natural)
        except ModelError as error:
            fields["judge_error"] = str(error)
    return Outcome(retriever=system.name, case=case.id, repeat=repeat, **fields)


def _observe(case: Case, answer: Answer, queries: GoldQueries | None) -> dict[str, Any]:
    """The outcome's fields for this answer, with the checks that need the graph."""
    evidence, usage = answer.evidence, answer.usage
    if queries and evidence.passages and not evidence.plan:
        evidence = _as_graph_nodes(evidence, queries.domain)
    edges = [(edge.source, edge.type, edge.target) for edge in evidence.edges]
    names = evidence.names_by_id()
    fields: dict[str, Any] = {
        "status": answer.status,
        "text": "\n".join(evidence.items),
        "nodes": [node.id for node in evidence.nodes],
        "edges": edges,
        "names": names,
        "value": answer.value,
        "note": evidence.note,
        "cypher": answer.explain(),
        "seconds": usage.seconds,
        "context_recall": _context_recall(case, evidence),
        "prose": evidence.prose,
        "steps": answer.steps,
    }
    if case.gold.rows is not None:
        columns, rows = table_of(replace(answer.evidence, prose=""))
        fields["rows"] = rows if columns else None
    if answer.citations:
        fields["invented_citations"] = sum(not each.retrieved for each in answer.citations)
    if tokens := usage.input_tokens + usage.output_tokens:
        fields |= {"model_tokens": tokens, "cost_usd": usage.cost_usd}
    if queries:
        hubs = queries.hub_names if case.gold.by_name else queries.hubs
        fields["hubs"] = sorted(case.all_gold_nodes & hubs)
        fields["real_edges"] = queries.real_edges(edges)
        fields["unknown_nodes"] = sum(node not in queries.domain.nodes for node in names)
    return fields


def _as_graph_nodes(evidence: Evidence, domain: Domain) -> Evidence:
    """Replace each entity extracted from text by the graph's node of the same name, if any."""

    def own(node: Node) -> Node:
        namesakes = [] if node.id in domain.nodes else domain.derived(Linker).named(node.name)
        return domain.nodes[namesakes[0]] if namesakes else node

    nodes = {node.id: own(node) for node in (*evidence.nodes, *evidence.supporting)}
    edges = (Edge(nodes[e.source].id, e.type, nodes[e.target].id) for e in evidence.edges)
    return replace(
        evidence, nodes=tuple(dict.fromkeys(nodes.values())), supporting=(), edges=tuple(edges)
    )


def _context_recall(case: Case, evidence: Evidence) -> float | None:
    """For evidence with passages: the share of the gold's nodes that it names anywhere."""
    if not (evidence.passages and case.gold.nodes):
        return None

    def words(text: str) -> str:
        return f" {' '.join(name_key(text))} "

    texts = [*evidence.names_by_id().values(), *(passage.text for passage in evidence.passages)]
    context = " | ".join(map(words, texts))
    found = [words(case.names.get(node, node)) in context for node in case.gold.nodes]
    return sum(found) / len(found)


def _token_counts(
    case: Case, shown: Evidence, count: TokenCounter, natural: bool
) -> dict[str, int]:
    """A fact is relevant if it is gold, or is an edge or a passage that mentions a gold node."""
    names = shown.names_by_id() if case.gold.by_name else {}
    nodes = case.all_gold_nodes
    edges = {edge for gold in (case.gold, *case.tied) for edge in gold.edges or ()}
    gold_names = {case.names.get(node, node).casefold() for node in nodes}

    def is_relevant(element: object) -> bool:
        match element:
            case Node():
                return (
                    names.get(element.id, element.id) in nodes
                    or element.name.casefold() in gold_names
                )
            case Edge(source, edge_type, target) if edges:
                return (names.get(source, source), edge_type, names.get(target, target)) in edges
            case Edge(source, _, target):
                return names.get(source, source) in nodes or names.get(target, target) in nodes
            case Passage(text):
                return any(name in text.casefold() for name in gold_names)
        return case.gold.value is not None

    facts = [(element, count(line)) for element, line in fact_lines(shown, natural=natural)]
    return {
        "question_tokens": count(case.question),
        "retrieved_tokens": sum(tokens for _, tokens in facts),
        "relevant_tokens": sum(tokens for element, tokens in facts if is_relevant(element)),
    }
