"""For every category of question, some five tool calls or fewer give exactly the gold."""

import json
from itertools import islice

import pytest

from kgplatform.bench.gold import GoldQueries
from kgplatform.bench.suites import structural
from kgplatform.bench.suites.structural.sampler import Sampler
from kgplatform.models.chat import ToolCall
from kgplatform.retrievers.agents import calls as calling
from kgplatform.retrievers.agents.tool_agents import COT_TOOLS
from kgplatform.retrievers.agents.workspace import BadCallError, Workspace
from kgplatform.retrievers.context import Context, Options


def calls_for(spec, names):
    def along(link, near, far, relation=None):
        source, target = (far, near) if link.direction == "in" else (near, far)
        how = "either way" if link.direction == "any" else "as written"
        relation = relation or link.type or "*"
        return {"source": source, "relation": relation, "target": target, "how": how}

    def hop(link, of):
        return "neighbors", along(link, of, f"?{link.far or ''}")

    link, (first, *others) = spec.links[0], [names[a] for a in spec.anchors] or [spec.word]
    match spec.shape:
        case "absent_property":
            return [("filter", {"of": first, "property": spec.word, "op": ">", "value": "0"})]
        case "neighbours" if test := spec.threshold:
            kept = {"of": "h1", "property": test.key, "op": test.operator, "value": test.value}
            return [hop(link, first), ("filter", kept)]
        case "but_not" | "both":
            combine = {"a": "h1", "op": "and" if spec.shape == "both" else "minus", "b": "h2"}
            return [hop(link, first), hop(spec.links[1], others[0]), ("combine", combine)]
        case "hops":
            hops = [hop(each, f"h{n}" if n else first) for n, each in enumerate(spec.links)]
            others = ("combine", {"a": f"h{len(hops)}", "op": "minus", "b": first})
            return [*hops, others] if link.near == spec.links[-1].far else hops
        case "edges_between":
            return [("edges", along(link, first, others[0]))]
        case "edges_except" | "count_edges":
            relation = spec.word and f"all but {spec.word}"
            return [("edges", along(link, first, link.far or "*", relation))]
        case "count_all_edges":
            return [("edges", along(link, link.near, link.far))]
        case "busiest":
            return [("most", along(link, f"?{link.near}", link.far) | {"k": 1})]
    return [hop(link, first)]


@pytest.mark.system
@pytest.mark.parametrize("graph", ["movies", pytest.param("hetionet", marks=pytest.mark.long)])
@pytest.mark.parametrize("category", structural.CATEGORIES)
def test_the_tools_reach_the_gold_in_five_calls(kb, request, graph, category):
    domain = kb._catalog.open(request.getfixturevalue(graph))
    queries, names = GoldQueries(domain), {node.id: node.name for node in domain.nodes.values()}
    draws = list(islice(structural.draws(queries, Sampler(queries), category, 42), 10))
    assert len(draws) == 10
    for spec, _, gold in draws:
        space, calls = Workspace(Context(domain, Options(), None)), calls_for(spec, names)

        def run(tool, arguments, space=space):
            return calling.run(COT_TOOLS, space, ToolCall("", tool, json.dumps(arguments)))

        if gold.is_decline:
            with pytest.raises(BadCallError, match=r"has no|is no"):
                run(*calls[0])
            assert run("decline", {}).status == "not_found"
            continue
        calls.append(
            ("submit", {"handle": f"h{len(calls)}", "answer": "count" if gold.value else "list"})
        )
        *_, evidence = (run(*each) for each in calls)
        edges = {(edge.source, edge.type, edge.target) for edge in evidence.edges}
        found = evidence.value or {node.id for node in evidence.nodes} or edges
        assert found == (gold.value or set(gold.nodes or gold.edges)), spec
        assert len(calls) <= 5
