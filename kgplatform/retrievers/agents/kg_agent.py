"""`kg-agent`: decompose the question, navigate, keep what is relevant, and reason over it.

The last stage, synthesis, is the prose writer that every retriever shares.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from kgplatform import plan
from kgplatform.core.errors import ModelError
from kgplatform.models.session import list_of
from kgplatform.plan.evidence import Evidence, Node
from kgplatform.plan.tree import NodeSet
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.facts import numbered_facts

MOST_STEPS = 8

_MOST_NEEDS = 4
_ENTRY_NODES = 2
_NEIGHBOURS_A_STEP = 12
_MOST_EDGES = 60
_LEAST_RELEVANCE = 2

_DECOMPOSE = (
    'List the 2 to 4 things to look up to answer the question, a few words each: {"needs": [...]}'
)
_NAVIGATE = (
    "You explore a knowledge graph to answer a question. Choose the unvisited node that is most "
    'needed next, by its number, or 0 if the visited ones suffice: {"next": number}'
)
_FILTER = (
    "Score each node from 0 (irrelevant) to 5 (essential) for answering the question, in order: "
    '{"scores": [...]}'
)
_REASON = (
    "In at most four short lines, trace one path of reasoning from the facts to the answer, citing "
    "each fact like [1]. Use only the facts. If they do not answer the question, reply NONE."
)


def retrieve(question: str, context: Context) -> Evidence:
    needs = context.model.structured(_DECOMPOSE, question, {"needs": list_of("string")})["needs"]
    needs = [need for need in needs if need.strip()][:_MOST_NEEDS] or [question]
    steps = [f"Needs: {'; '.join(needs)}"]
    nodes = _navigate(question, needs, context, steps)
    if nodes and context.options.relevance_filter:
        nodes = _relevant(question, nodes, context, steps)
    if not nodes:
        note = "Nothing in the graph bears on that question."
        return Evidence(status="not_found", note=note, steps=tuple(steps))

    evidence = _subgraph(nodes, context)
    facts = numbered_facts(evidence, natural=context.options.natural_evidence)
    reasoning = context.model.text(_REASON, f"{facts.text}\n\nQuestion: {question}")
    steps.append(f"Reasoning: {reasoning}")
    if reasoning.upper().startswith("NONE"):
        note = "What the graph holds does not answer that question."
        return Evidence(status="not_found", note=note, steps=tuple(steps))
    return replace(evidence, reasoning=reasoning, steps=tuple(steps))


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
        prompt = f"Question: {question}\nVisited: {been}\nUnvisited:\n{_listed(frontier)}"
        choice = context.model.structured(_NAVIGATE, prompt, {"next": {"type": "integer"}})["next"]
        if not 1 <= choice <= len(frontier):
            break
        visit([frontier[int(choice) - 1]], "Went on to")
    return list(visited)


def _relevant(question: str, nodes: list[Node], context: Context, steps: list[str]) -> list[Node]:
    prompt = f"Question: {question}\n{_listed(nodes)}"
    try:
        scores = context.model.structured(_FILTER, prompt, {"scores": list_of("integer")})["scores"]
    except ModelError:
        scores = []
    if len(scores) != len(nodes):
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


def _listed(nodes: Sequence[Node]) -> str:
    return "\n".join(f"{number}. {node.name}" for number, node in enumerate(nodes, start=1))
