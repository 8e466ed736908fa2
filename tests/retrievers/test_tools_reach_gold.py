"""For every category of question, some four tool calls or fewer give exactly the gold."""

import json
from itertools import islice

import pytest

from kgplatform.bench.gold import GoldQueries
from kgplatform.bench.suites import structural
from kgplatform.bench.suites.structural.sampler import Sampler
from kgplatform.models.chat import ToolCall
from kgplatform.retrievers.agents import tools
from kgplatform.retrievers.agents.tool_agents import COT_TOOLS
from kgplatform.retrievers.agents.workspace import BadCallError, Workspace
from kgplatform.retrievers.context import Context, Options


def calls_for(spec, names):
    def along(link, of):
        return {"of": of, "relation": link.type, "direction": link.direction}

    def hop(link, of):
        return "neighbors", along(link, of) | {"label": link.far}

    link, (first, *others) = spec.links[0], [names[a] for a in spec.anchors] or [spec.word]
    match spec.shape:
        case "absent_property":
            return [("lookup", {"of": first, "where": f"{spec.word} > 0"})]
        case "neighbours" if test := spec.threshold:
            return [
                (
                    "neighbors",
                    hop(link, first)[1] | {"where": f"{test.key} {test.operator} {test.value}"},
                )
            ]
        case "but_not" | "both":
            combine = {"a": "h1", "op": "and" if spec.shape == "both" else "minus", "b": "h2"}
            return [hop(link, first), hop(spec.links[1], others[0]), ("combine", combine)]
        case "hops":
            hops = [hop(each, f"h{n}" if n else first) for n, each in enumerate(spec.links)]
            return [*hops[:-1], ("neighbors", hops[-1][1] | {"exclude": first})]
        case "edges_between":
            return [("edges", along(link, first) | {"to": others[0]})]
        case "edges_except" | "count_edges":
            return [("edges", along(link, first) | {"to": link.far, "except_relation": spec.word})]
        case "count_all_edges":
            return [("edges", along(link, link.near) | {"to": link.far})]
        case "busiest":
            return [
                (
                    "most",
                    {
                        "among": link.near,
                        "relation": link.type,
                        "label": link.far,
                        "direction": link.direction,
                    },
                )
            ]
    return [hop(link, first)]


@pytest.mark.system
@pytest.mark.parametrize("graph", ["movies", pytest.param("hetionet", marks=pytest.mark.long)])
@pytest.mark.parametrize("category", structural.CATEGORIES)
def test_the_tools_reach_the_gold_in_four_calls(kb, request, graph, category):
    domain = kb._catalog.open(request.getfixturevalue(graph))
    queries, names = GoldQueries(domain), {node.id: node.name for node in domain.nodes.values()}
    draws = list(islice(structural.draws(queries, Sampler(queries), category, 42), 10))
    assert len(draws) == 10
    for spec, _, gold in draws:
        space, calls = Workspace(Context(domain, Options(), None)), calls_for(spec, names)

        def run(tool, arguments, space=space):
            return tools.call(COT_TOOLS, space, ToolCall("", tool, json.dumps(arguments)))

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
        assert len(calls) <= 4
