"""What an agent's queries find, however a small model writes them."""

import random
from contextlib import suppress

import pytest

from kgplatform.core.errors import QueryError, UsageError
from kgplatform.models import notation
from kgplatform.models.session import _conformed
from kgplatform.retrievers.agents import calls
from kgplatform.retrievers.agents.tool_agents import COT_TOOLS
from kgplatform.retrievers.agents.workspace import BadCallError, Workspace
from kgplatform.retrievers.context import Context, Options
from kgplatform.retrievers.hints import hints_for
from tests.support import write_files

FARMS = {
    "nodes.csv": "id,name,kind,acres,county,height\n"
    "a,Ash,Farm,40,Kent,\ne,Elm,Farm,90,Devon,\nf,Fir,Farm,70,Kent,\ny,Yew,Farm,10,,\n"
    "o,Oat,Crop,,,1\nr,Rye,Crop,,,3\np,Aphid,Pest,,,\nq,rye,Pest,,,\n",
    "edges.csv": "source,type,target,tons\na,GROWS,r,5\ne,GROWS,o,2\ne,GROWS,r,9\nf,GROWS,o,1\n"
    "a,SELLS,o,\ne,SELLS,r,\na,SUPPLIES,e,\ne,SUPPLIES,f,\na,SUPPLIES,y,\n"
    "a,BORDERS,e,\ne,BORDERS,f,\np,EATS,o,\np,CONTAINS,q,\n",
}


@pytest.fixture(scope="module")
def found(kb, tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("q") / "holdings", FARMS)
    name = kb.load_domain(folder, embeddings=False)[0].name
    context = Context(kb._catalog.open(name), Options(), None)

    def found(arguments, question=""):
        space = Workspace(context, hints_for(question, context))
        tools = calls.describe(COT_TOOLS, space, ())
        _, call = notation.read(f"answer({arguments})", tools)
        answer = calls.run(COT_TOOLS, space, _conformed(call, tools))
        return "; ".join(sorted(" ".join(map(str, row)) for row in answer.rows))

    yield found
    kb.drop(name)


@pytest.mark.parametrize(
    ("column", "conditions", "rows"),
    [
        ("Farm", '("Rye", "GROWS", "Farm")', "Ash; Elm"),
        ("Farm", '("Ash", "SUPPLIES", "*")', "Elm; Yew"),
        ("Farm", '("Farm", "SUPPLIES*", "Fir")', "Ash; Elm"),
        ("Farm", '("Elm", "BORDERS", "Farm")', "Ash; Fir"),
        ("Farm", '("Farm", "GROWS", "Crop"), ("Crop", "=", "Rye")', "Ash; Elm"),
        ("Farm", '("Farm", "GROWS", "Crop"), ("Ash", "GROWS", "Crop")', "Elm"),
        ("Farm", '("Farm", "GROWS", "Crop"), ("Farm", "SELLS", "Crop")', "Elm"),
        ("Farm", '("Farm", "GROWS", "Crop"), ("Farm", "not SELLS", "Crop")', "Ash; Elm; Fir"),
        ("Farm", '("Farm", "not GROWS", "Crop"), ("height", ">", 2)', "Fir; Yew"),
        ("Farm", '("Farm", "not GROWS", "Crop"), ("Aphid", "EATS", "Crop")', "Ash; Yew"),
        ("Farm", '("Farm", "GROWS", "Crop"), ("Crop", "=", "Oat"), ("Crop", "=", "Rye")', "Elm"),
        ("Farm", '("Farm", "SUPPLIES", "other Farm"), ("other Farm", "GROWS", "Rye")', "Ash"),
        ("Farm", '("tons", ">", 4)', "Ash; Elm"),
        ("Farm", '("county", "=", "Kent"), ("county", "=", "Devon")', "Ash; Elm; Fir"),
        ("Farm", '("county", "=", "")', "Yew"),
        ("Farm", '("Farm", "contains", "E")', "Elm; Yew"),
        ("Farm", '("acres", ">", "avg(acres)")', "Elm; Fir"),
        ("Farm", '("acres", ">", "max(acres)")', "Elm"),
        ("Farm", '("acres", "<", "max(acres)")', "Ash; Fir; Yew"),
        ("Farm", '("Farm", "GROWS", "*"), ("count(Crop)", ">", "count(Crop)")', "Elm"),
        ("county", '("acres", ">", 60), ("acres", "<", 50)', "Kent"),
        ("county", '("acres", ">", 50), ("acres", "<", 80)', "Kent"),
        ("county", '("Ash", "GROWS", "Crop")', "Kent"),
        ("Crop", '("Pest", "=", "Aphid")', "Oat"),
        ("sum(tons)", '("Elm", "GROWS", "Crop")', "11"),
        ("count(Crop)", '("Elm", "*", "Crop")', "2"),
        ("count(edges)", '("Elm", "*", "Crop")', "3"),
        ("count(edges)", '("Farm", "=", "Elm")', "7"),
        ("count(edges)", '("*", "BORDERS", "*")', "2"),
        ("edges", '("Elm", "->", "Farm")', "Elm BORDERS Fir; Elm SUPPLIES Fir"),
        ("edges", '("Elm", "*", "Crop"), ("Elm", "not GROWS", "*")', "Elm SELLS Rye"),
        ("edges", '("Elm", "GROWS", "Crop"), ("height", "<", 2)', "Elm GROWS Oat"),
        ("yes_no", '("Ash", "SUPPLIES*", "Fir")', "True"),
        ("yes_no", '("Ash", "SUPPLIES", "Fir")', "False"),
        ("yes_no", '("Ash", "not GROWS", "Oat")', "True"),
        ("yes_no", '("Farm", "=", "Ash"), ("acres", ">", 50)', "False"),
        (
            "Farm",
            '("Farm", "GROWS", "Crop"), ("other Farm", "GROWS", "Crop"), ("Crop", "=", "Oat")',
            "Elm; Fir",
        ),
        ("Farm", '("Farm", "SELLS", "Crop"), ("other Farm", "SELLS", "Crop")', ""),
        ("Farm", '("Farm", "BORDERS", "other Farm"), ("acres", ">", "other Farm.acres")', "Elm"),
        ("Farm", '("Farm", "GROWS", "Rye"), ("Pest", "EATS", "Crop")', ""),
        ("Crop", '("Farm", "*", "Crop"), ("Farm", "not GROWS", "Crop")', "Oat"),
        ("count(Farm)", '("Farm", "GROWS", "Crop"), ("count(Crop)", ">", 1)', "1"),
        ("count(Farm)", '("acres", "=", "max(acres)")', "1"),
        ("avg(acres)", '("Farm", "GROWS", "Crop"), ("Ash", "GROWS", "Crop")', "65.0"),
        ("yes_no", '("Elm", "GROWS", "Crop"), ("count(Crop)", ">", 1)', "True"),
        ("count(edges)", '("Rye", "->", "*")', "0"),
        ("count(edges)", '("Ash", "GROWS", "Crop"), ("Ash", "SELLS", "Crop")', "2"),
        ("county", '("Ash", "SELLS", "Crop"), ("acres", "<", 50)', "Kent"),
        ("Farm.*", '("Farm", "=", "Ash")', "Ash 40 Kent"),
    ],
)
def test_conditions(found, column, conditions, rows):
    assert found(f'["{column}"], where=[{conditions}]') == rows


def test_a_relation_may_have_the_name_of_an_operator(found):
    assert found('["Pest"], where=[("Pest", "CONTAINS", "rye")]', "What contains rye?") == "Aphid"


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        ('["Farm"], any_of=[("Farm", "SELLS", "Crop"), ("acres", "<", 20)]', "Ash; Elm; Yew"),
        (
            '["Farm"], where=[("Farm", "SUPPLIES", "Farm")], '
            'order=("count(Farm)", "desc"), limit=1',
            "Ash",
        ),
        ('["Farm", "max(acres)"]', "Elm 90"),
        ('["county", "max(acres)"], where=[("county", "<>", "")]', "Devon 90; Kent 70"),
        ('["Farm"], any_of=[("Farm", "SELLS", "Oat"), ("acres", "<", 20)]', "Ash; Yew"),
        (
            '["Farm"], where=[("Farm", "GROWS", "Crop")], order=("count(Farm)", "desc"), limit=1',
            "Elm",
        ),
        (
            '["Farm"], where=[("Farm", "SUPPLIES", "Farm")], '
            'order=("count(other Farm)", "desc"), limit=1',
            "Ash",
        ),
    ],
)
def test_rankings_and_alternatives(found, arguments, rows):
    assert found(arguments) == rows


def test_the_questions_words_choose_a_missing_link_and_spell_a_value(found):
    assert found('["Farm"], where=[("Crop", "=", "Oat")]', "Which farms sell oats?") == "Ash"
    assert found('["Farm"], where=[("county", "=", "kent")]', "farms in kent") == "Ash; Fir"


def test_any_query_is_answered_or_refused_with_advice(found):
    chance = random.Random(0)
    ends = ["Farm", "other Farm", "Crop", "Pest", "Ash", "Rye", "*"]
    verbs = ["GROWS", "not GROWS", "SUPPLIES", "SUPPLIES*", "EATS", "*", "->"]
    fields = ["Farm", "Crop", "acres", "county", "tons", "count(Crop)", "max(acres)"]

    def conditions(most):
        def one():
            if chance.random() < 0.7:
                return tuple(map(chance.choice, (ends, verbs, ends)))
            values = [2, "", "Ash", "max(acres)", "height"]
            return tuple(map(chance.choice, (fields, ["=", "<>", ">", "contains"], values)))

        return [one() for _ in range(chance.randint(0, most))]

    answered = 0
    for _ in range(400):
        columns = chance.sample([*fields, "edges", "yes_no"], chance.choice([1, 1, 2]))
        arguments = f"{columns}, where={conditions(3)}, any_of={conditions(chance.choice([0, 2]))}"
        with suppress(BadCallError, QueryError, UsageError):
            found(arguments)
            answered += 1
    assert answered > 40
