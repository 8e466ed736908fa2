"""For every category of question, one call of the agent gives exactly the gold."""

import json
from itertools import islice

import pytest

from kgplatform.bench.gold import GoldQueries
from kgplatform.bench.suites import structural
from kgplatform.bench.suites.structural.sampler import Sampler
from kgplatform.models.chat import ToolCall
from kgplatform.retrievers.agents import calls
from kgplatform.retrievers.agents.tool_agents import COT_TOOLS
from kgplatform.retrievers.agents.workspace import BadCallError, Workspace
from kgplatform.retrievers.context import Context, Options


def query_for(spec, names):
    def along(link, near, far, relation=None):
        relation = relation or link.type or ("*" if link.direction == "any" else "->")
        return [far, relation, near] if link.direction == "in" else [near, relation, far]

    link, (first, *others) = spec.links[0], [names[a] for a in spec.anchors] or [spec.word]
    far, wanted = link.far or "*", spec.links[-1].far
    match spec.shape:
        case "absent_property":
            return [spec.word], [[link.near, "=", first]]
        case "neighbours" if test := spec.threshold:
            return [far], [
                along(link, first, far),
                [f"{far}.{test.key}", test.operator, test.value],
            ]
        case "but_not" | "both":
            relation = "not " * (spec.shape == "but_not") + spec.links[1].type
            return [far], [along(link, first, far), along(spec.links[1], others[0], far, relation)]
        case "hops":
            between = [each.far for each in spec.links[:-1]]
            ends = [first, *(f"other {n}" if n == wanted else n for n in between), wanted]
            hops = [along(each, *ends[n : n + 2]) for n, each in enumerate(spec.links)]
            return [wanted], hops + [[wanted, "<>", first]] * (link.near == wanted)
        case "edges_between":
            return ["edges"], [along(link, first, others[0])]
        case "edges_except":
            return ["edges"], [along(link, first, far), along(link, first, far, f"not {spec.word}")]
        case "count_edges":
            return ["count(edges)"], [along(link, first, far)]
        case "count_all_edges":
            return ["count(edges)"], [along(link, link.near, far)]
        case "busiest":
            counted = f"other {far}" if far == link.near else far
            return [link.near], [along(link, link.near, counted), [f"count({counted})", "=", "max"]]
    return [f"count({far})" if spec.shape == "count_neighbours" else far], [along(link, first, far)]


@pytest.mark.system
@pytest.mark.parametrize("graph", ["movies", pytest.param("hetionet", marks=pytest.mark.long)])
@pytest.mark.parametrize("category", structural.CATEGORIES)
def test_one_query_reaches_the_gold(kb, request, graph, category):
    domain = kb._catalog.open(request.getfixturevalue(graph))
    queries, names = GoldQueries(domain), {node.id: node.name for node in domain.nodes.values()}
    draws = list(islice(structural.draws(queries, Sampler(queries), category, 42), 10))
    assert len(draws) == 10
    for spec, _, gold in draws:
        columns, conditions = query_for(spec, names)
        where = [dict(zip(("subject", "verb", "object"), c, strict=True)) for c in conditions]
        call = ToolCall("", "answer", json.dumps({"columns": columns, "where": where}))
        space = Workspace(Context(domain, Options(), None))
        if gold.is_decline:
            with pytest.raises(BadCallError, match=r"has no|is no"):
                calls.run(COT_TOOLS, space, call)
            continue
        evidence = calls.run(COT_TOOLS, space, call)
        edges = {(edge.source, edge.type, edge.target) for edge in evidence.edges}
        found = evidence.value or {node.id for node in evidence.nodes} or edges
        assert found == (gold.value or set(gold.nodes or gold.edges)), spec
