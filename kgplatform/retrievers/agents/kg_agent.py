"""`kg-agent`: decompose the question, navigate, keep what is relevant, and reason over it.

The last stage, synthesis, is the prose writer that every retriever shares.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from kgplatform import plan
from kgplatform.core.errors import ModelError
from kgplatform.models.session import array_of
from kgplatform.plan.evidence import Evidence, Node
from kgplatform.plan.tree import NodeSet
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.facts import fact_lines, numbered_facts

MOST_STEPS = 8

_MOST_NEEDS = 4
_ENTRY_NODES = 2
_NEIGHBOURS_A_STEP = 12
_MOST_EDGES = 60
_LEAST_RELEVANCE = 2
_LONGEST_SUMMARY = 240
_NEEDS = {"needs": array_of({"type": "string"}, 1, _MOST_NEEDS)}

_DECOMPOSE = (
    'List the 2 to 4 things to look up to answer the question, a few words each: {"needs": [...]}'
)
_NAVIGATE = (
    "You explore a knowledge graph to answer a question. Choose the unvisited node that is most "
    'needed next, by its number, or 0 if the visited ones suffice: {"next": number}'
)
_FILTER = (
    "Score each node, in order, for how much it helps to answer the question: 0 if it is "
    "unrelated, 3 if it gives part of the answer, 5 if the question is about it: "
    '{"scores": [...]}'
)
_REASON = (
    "In at most four short lines, trace one path of reasoning from the facts to the answer, citing "
    "each fact like [1]. Use only the facts. If they do not answer the question, reply NONE."
)


def retrieve(question: str, context: Context) -> Evidence:
    needs = context.timed_model.structured(_DECOMPOSE, question, _NEEDS, mend=_first_needs)["needs"]
    needs = [need for need in needs if need.strip()] or [question]
    steps = [f"Needs: {'; '.join(needs)}"]
    nodes = _navigate(question, needs, context, steps)
    if nodes and context.options.relevance_filter:
        nodes = _relevant(question, nodes, context, steps)
    if not nodes:
        note = "Nothing in the graph bears on that question."
        return Evidence(status="not_found", note=note, steps=tuple(steps))

    evidence = _subgraph(nodes, context)
    facts = numbered_facts(evidence, natural=context.options.natural_evidence)
    reasoning = context.timed_model.text(_REASON, f"{facts.text}\n\nQuestion: {question}")
    steps.append(f"Reasoning: {reasoning}")
    if reasoning.upper().startswith("NONE"):
        note = "What the graph holds does not answer that question."
        return Evidence(status="not_found", note=note, steps=tuple(steps))
    return replace(evidence, reasoning=reasoning, steps=tuple(steps))


def _first_needs(reply: Any) -> Any:
    """Not every server keeps a list within its bounds."""
    match reply:
        case {"needs": list(needs)}:
            return {"needs": needs[:_MOST_NEEDS] or [""]}
    return reply


def _navigate(
    question: str, needs: Sequence[str], context: Context, steps: list[str]
) -> list[Node]:
    """One step for each need, then one for each node that the model chooses to go on to."""
    visited: dict[Node, None] = {}
    seen: dict[Node, None] = {}

    def visit(found: Sequence[Node], why: str) -> None:
        for node in found:
            around = plan.Plan(plan.Walk(plan.Anchor(node.id), plan.Step(direction="any")))
            seen.update(dict.fromkeys(context.stored.run(around, _NEIGHBOURS_A_STEP).nodes))
            visited[node] = None
        steps.append(f"{why}: {'; '.join(node.name for node in found) or 'nothing'}")

    for need in needs:
        visit([context.stored.nodes[row["id"]] for row in context.search(need, _ENTRY_NODES)], need)
    for _ in range(MOST_STEPS - len(needs)):
        frontier = [node for node in seen if node not in visited]
        if not frontier:
            break
        been = "; ".join(node.name for node in visited)
        unvisited = _listed(node.name for node in frontier)
        prompt = f"Question: {question}\nVisited: {been}\nUnvisited:\n{unvisited}"
        numbers = {"next": {"enum": list(range(len(frontier) + 1))}}
        if not (choice := context.timed_model.structured(_NAVIGATE, prompt, numbers)["next"]):
            break
        visit([frontier[int(choice) - 1]], "Went on to")
    return list(visited)


def _relevant(question: str, nodes: list[Node], context: Context, steps: list[str]) -> list[Node]:
    """A name alone seldom shows that a node bears on the question, so each has its summary."""
    described = context.stored.run(
        plan.Plan(plan.Among(tuple(node.id for node in nodes)), "details"), len(nodes)
    )
    lines = dict(fact_lines(described, natural=context.options.natural_evidence))
    listed = _listed(lines.get(node, node.name)[:_LONGEST_SUMMARY] for node in nodes)
    fields = {"scores": array_of({"enum": list(range(6))}, len(nodes), len(nodes))}
    try:
        prompt = f"{listed}\n\nQuestion: {question}"
        scores = context.timed_model.structured(_FILTER, prompt, fields)["scores"]
    except ModelError:
        steps.append("The relevance scores were unusable, so every node was kept.")
        return nodes
    ranked = sorted(zip(nodes, scores, strict=True), key=lambda pair: -pair[1])
    kept = [node for node, score in ranked if score >= _LEAST_RELEVANCE]
    steps.append(f"Kept {len(kept)} of {len(nodes)} nodes as relevant.")
    return kept


def _subgraph(nodes: Sequence[Node], context: Context) -> Evidence:
    anchors: list[NodeSet] = [plan.Anchor(node.id, node.name) for node in nodes]
    chosen = reduce(plan.Union, anchors)
    described = context.run(plan.Plan(chosen, "details"))
    between = plan.Plan(plan.Edges(chosen, plan.Step(), chosen), "details")
    linked = context.stored.run(between, _MOST_EDGES)
    return Evidence(
        nodes=tuple(nodes),
        edges=linked.edges,
        details=described.details,
        edge_details=linked.edge_details,
        cypher=described.cypher + linked.cypher,
    )


def _listed(lines: Iterable[str]) -> str:
    return "\n".join(f"{n}. {' '.join(line.split())}" for n, line in enumerate(lines, start=1))
