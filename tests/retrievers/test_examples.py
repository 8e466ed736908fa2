"""What a model is shown beside a question is true, and fits the question."""

import json

import jsonschema
import pytest

from kgplatform.models import notation
from kgplatform.retrievers import examples
from kgplatform.retrievers.agents import calls
from kgplatform.retrievers.agents.gists import gist_of
from kgplatform.retrievers.agents.tool_agents import COT_TOOLS, SEMANTIC_TOOLS
from kgplatform.retrievers.agents.workspace import Workspace
from kgplatform.retrievers.context import Context, Options
from kgplatform.retrievers.hints import hints_for
from kgplatform.retrievers.oversights import Tries
from kgplatform.store.read import confined
from tests.support import write_files

FARMS = {
    "nodes.csv": "id,name,kind,acres,county,height\n"
    "a,Ash,Farm,40,Kent,\ne,Elm,Farm,90,Devon,\nf,Fir,Farm,70,Kent,\n"
    "o,Oat,Crop,,,1\nr,Rye,Crop,,,3\np,Aphid,Pest,,,\n",
    "edges.csv": "source,type,target\na,GROWS,r\na,SELLS,o\na,SUPPLIES,e\ne,GROWS,o\ne,GROWS,r\n"
    "p,EATS,o\n",
}


@pytest.fixture(scope="module")
def farms(kb, tmp_path_factory):
    name = kb.load_domain(write_files(tmp_path_factory.mktemp("e") / "farms", FARMS))[0].name
    yield Context(kb._catalog.open(name), Options(), None)
    kb.drop(name)


@pytest.mark.parametrize(
    "example", [*examples.EXAMPLES, *examples.SEARCHING], ids=lambda each: each.question
)
def test_an_examples_calls_are_valid_and_agree_with_its_cypher(farms, example):
    offered = COT_TOOLS if example.cypher else SEMANTIC_TOOLS
    hints = hints_for(example.question, farms)
    space = Workspace(farms, hints)
    for written, result in example.turns:
        tools = calls.describe(offered, space, ())
        thought, call = notation.read(written, tools)
        assert notation.write(thought, call, tools) == written
        jsonschema.validate(
            json.loads(call.arguments), next(t.parameters for t in tools if t.name == call.name)
        )
        outcome = calls.run(offered, space, call)
        assert not result or outcome == result
    if example.cypher:
        assert example.hinted == hints.after(example.question)
        assert (outcome.status == "not_found") == (example.cypher == "NONE")
    if example.cypher and outcome.plan:
        expected = [row[1:2] if "type" in outcome.columns else row for row in outcome.rows]
        assert sorted(confined.run(farms.stored, example.cypher, 10).table) == sorted(expected)
        assert Tries(example.question, hints).add(outcome, gist_of(outcome, "")) == ""


@pytest.mark.parametrize(
    ("question", "hints"),
    [
        ("what do farms in kent grow?", ['In the graph: Farm, GROWS, Farm.county = "Kent"']),
        ("Which Farm nodes have GROWS edges to rye?", ['In the graph: Farm, GROWS, "Rye" (Crop)']),
        (
            'Does Elm grow Blue Maize or "spelt"?',
            ['In the graph: GROWS, "Elm" (Farm)', 'No exact match: "Blue Maize", "spelt"'],
        ),
        ("what eats tirzepatide", ["In the graph: EATS", 'No exact match: "tirzepatide"']),
        ("?", []),
        ("", []),
    ],
)
def test_names_and_values_are_spelt_as_stored(farms, question, hints):
    assert hints_for(question, farms).after(question).splitlines()[1:] == hints
