"""What a model is shown beside a question is true, and fits the question."""

import json

import jsonschema
import pytest

from kgplatform.models.chat import ToolCall
from kgplatform.retrievers import examples
from kgplatform.retrievers.agents import calls
from kgplatform.retrievers.agents.tool_agents import COT_TOOLS
from kgplatform.retrievers.agents.workspace import Workspace
from kgplatform.retrievers.context import Context, Options
from kgplatform.retrievers.hints import hints_for
from kgplatform.store.read import confined
from tests.support import write_files

FARMS = {
    "nodes.csv": "id,name,kind,acres,county,height\n"
    "a,Ash,Farm,40,Kent,\ne,Elm,Farm,90,Devon,\no,Oat,Crop,,,1\nr,Rye,Crop,,,3\n",
    "edges.csv": "source,type,target\na,GROWS,r\na,SELLS,o\na,SUPPLIES,e\ne,GROWS,o\ne,GROWS,r\n",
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
    space = Workspace(farms)
    space.names += [node.name for node in farms.stored.nodes.values()]
    for each in example.calls:
        schemas = {tool.name: tool.parameters for tool in calls.describe(COT_TOOLS, space, ())}
        jsonschema.validate(each.arguments, schemas[each.tool])
        outcome = calls.run(COT_TOOLS, space, ToolCall("", each.tool, json.dumps(each.arguments)))
        assert each.tool == "submit" or outcome == each.result
    if example.cypher:
        table = confined.run(farms.stored, example.cypher, 10).table
        expected = [row[1:2] if "type" in outcome.columns else row for row in outcome.rows]
        if example.calls[0].tool == "most":
            expected = [row[:1] for row in expected]
        if example.calls[0].tool == "path":
            expected = [(outcome.items,)]
        assert sorted(table) == sorted(expected)


@pytest.mark.parametrize(
    ("question", "nearest"),
    [
        ("Which drugs treat flu but don't treat colds?", "but do not sell"),
        ("What is the mean age of singers?", "average"),
        ("Count the singers per country.", "each county"),
        ("Show the links between A and B.", "between Ash and Rye"),
        ("Who is the youngest singer?", "highest acres"),
    ],
)
def test_the_nearest_example_comes_last(question, nearest):
    assert nearest in examples.nearest(question, 2)[-1].question


@pytest.mark.parametrize(
    ("question", "hints"),
    [
        ("what do farms in kent grow?", ['In the graph: Farm.county = "Kent"']),
        ("Which Farm nodes have GROWS edges to rye?", ['In the graph: "Rye" (Crop)']),
        (
            'Does Elm grow Blue Maize or "spelt"?',
            ['In the graph: "Elm" (Farm)', 'No exact match: "Blue Maize", "spelt"'],
        ),
        ("?", []),
        ("", []),
    ],
)
def test_names_and_values_are_spelt_as_stored(farms, question, hints):
    assert hints_for(question, farms).after(question).splitlines()[1:] == hints
