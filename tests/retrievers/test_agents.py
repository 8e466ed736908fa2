import json

import jsonschema
import pytest

from kgplatform.models import local_backend, schemas
from kgplatform.models.chat import Request, ToolCall
from kgplatform.retrievers.agents import calls
from kgplatform.retrievers.agents.tool_agents import COT_TOOLS
from kgplatform.retrievers.agents.workspace import Workspace
from kgplatform.retrievers.context import Context, Options
from tests.scripted import Say, call, link, submit
from tests.support import HEADER

both = pytest.mark.parametrize("model", ["anthropic", "openai"], indirect=True)


def near(sentence, how="as written"):
    return link("neighbors", sentence, how)


def table(of, *columns, where=(), **given):
    tests = [dict(zip(("field", "op", "value"), each, strict=True)) for each in where]
    plain = {"via": [], "order": [], "limit": 0, "distinct": False}
    return call("table", of=of, columns=columns, where=tests, **plain | given)


def last_heard(model, index=-1):
    return str(model.requests[index]["messages"][-1])


ACTED = near("Ada Stone, ACTED_IN, ?Feature Film")


@pytest.mark.parametrize(
    ("made", "items"),
    [
        ([near("?Person, acted in, salt road")], ["Ada Stone", "Bo Reed"]),
        ([near("Salt Road, ACTED_IN, ?")], ["Ada Stone", "Bo Reed"]),
        ([near("Cy Vale, FOLLOWS, ?Person")], ["Bo Reed"]),
        ([near("?Person, FOLLOWS, Cy Vale")], ["Di Moss"]),
        ([near("?Person, FOLLOWS, Cy Vale", "Either Way")], ["Bo Reed", "Di Moss"]),
        ([near("Di Moss, FOLLOWS, ?Person", "repeatedly")], ["Bo Reed", "Cy Vale"]),
        ([ACTED, near("?Person, ACTED_IN, h1")], ["Bo Reed"]),
        ([ACTED, near("?Person, DIRECTED, h1")], ["Ada Stone"]),
        ([ACTED, near("Bo Reed, *, ?h1")], ["Salt Road"]),
        ([ACTED, call("filter", of="h1", property="released", op=">", value=2000)], ["Salt Road"]),
        (
            [ACTED, near("Di Moss, *, ?"), call("combine", a="h1", op="and", b="h2")],
            ["North Wind"],
        ),
        ([link("most", "Person, ACTED_IN, ?Feature Film", k=1)], ["Salt Road"]),
        ([link("most", "*, FOLLOWS, ?Person", k=1)], ["Bo Reed", "Cy Vale"]),
        ([link("path", "Di Moss, FOLLOWS, Bo Reed")], ["Di Moss", "Cy Vale", "Bo Reed"]),
    ],
)
def test_each_tool(model, ask, films, made, items):
    model.says(*made, submit(f"h{len(made)}"))
    answer = ask("q", films, "cot-agent")
    assert answer.items == items, answer.steps
    assert answer.reading
    assert answer.cypher


@pytest.mark.parametrize(
    ("made", "form", "rows"),
    [
        (table("Person", "avg(Person.born)", "count(Person)"), "count", [[1970, 4]]),
        (table("Bo Reed", "Person.born"), "count", [[1970]]),
        (
            table("Person", "Person", where=[("count(ACTED_IN)", ">", "1")]),
            "count",
            [[2]],
        ),
        (
            table(
                "Person",
                *("Person.name", "count(Feature Film)"),
                where=[("Person", "<>", "Cy Vale")],
                via=["DIRECTED"],
            ),
            "list",
            [["Ada Stone", 1]],
        ),
        (
            table(
                "Di Moss",
                *("Feature Film", "reviewed it.rating"),
                order=[{"by": "reviewed it.rating", "first": "lowest"}],
                limit=1,
            ),
            "list",
            [["North Wind", 40]],
        ),
        (
            link("edges", "Salt Road, all but ACTED_IN, Ada Stone"),
            "list",
            [["Ada Stone", "DIRECTED", "Salt Road"]],
        ),
        (link("edges", "*, FOLLOWS, Cy Vale"), "list", [["Di Moss", "FOLLOWS", "Cy Vale"]]),
        (link("edges", "*, FOLLOWS, *", "either way"), "count", [[2]]),
    ],
)
def test_tables_and_edges(model, ask, films, made, form, rows):
    model.says(made, submit("h1", form))
    answer = ask("q", films, "cot-agent")
    assert answer.rows == rows, answer.steps


@both
def test_the_semantic_agent_searches_then_crawls(model, ask, course):
    crawl = near("h1, DEPENDS_ON, ?Concept")
    model.says(call("search", text="Slope"), crawl, submit("h2", "count"))
    assert ask("q", course, "semantic-agent").value == 1
    assert len(model.requests[0]["tools"]) == 4


@pytest.mark.parametrize(
    ("bad", "advice"),
    [
        (call("teleport"), "Use one of neighbors"),
        (call("neighbors", source="Bo Reed", relation="FOLLOWS", target="?"), "required"),
        (call("search", text="Bo Reed", colour="red"), "search takes text"),
        (near("Bo Reed, FOLLOWS, ?", "up"), "either way"),
        (call("neighbors", '{"of": "Bo'), "not a JSON object"),
        (near("Bo Reed, FOLLOWS, Person"), "exactly one end"),
        (near("Bo Red, *, ?"), "Similar: Bo Reed"),
        (near("Bo Reed, SANG, ?"), "ACTED_IN, DIRECTED"),
        (near("Bo Reed, (missing), ?"), "call decline"),
        (near("Salt Road, FOLLOWS, ?"), "Person ACTED_IN Feature Film"),
        (call("filter", of="Person", property="height", op=">", value="2"), "one of born, name"),
        (table("Person", "Person", "Feature Film"), "Set via to"),
        (table("Person", "Person", via=["FOLLOWS"]), "Nothing joins FOLLOWS"),
        (table("Person", "Person", where=[("Person.born", ">", "old")]), "INTEGER"),
        (call("combine", a="h7", op="and", b="h8"), "none yet"),
        (submit("Bo Reed"), "Submit a handle"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("model", ["openai"], indirect=True)
def test_a_bad_call_gets_advice_and_the_agent_goes_on(model, ask, films, bad, advice):
    model.says(bad, ACTED, submit("h1"))
    assert ask("q", films, "cot-agent").items == ["North Wind", "Salt Road"]
    assert advice in last_heard(model, 1)


def test_every_tool_is_strict_with_the_real_names_and_the_live_handles(model, ask, films):
    model.says(ACTED, call("decline"))
    assert ask("Did ada stone meet Zork?", films, "cot-agent").status == "not_found"
    first, second = ({t["name"]: t["input_schema"] for t in r["tools"]} for r in model.requests)
    assert all(tool["strict"] for tool in model.requests[0]["tools"])
    objects = [p for each in first.values() for p in schemas.parts(each) if "properties" in p]
    assert all(set(each["properties"]) == set(each["required"]) for each in objects)
    nodes = ["Feature Film", "Person", "Ada Stone", "Zork", "*", "(missing)"]
    assert first["submit"]["$defs"]["node"]["enum"] == nodes
    assert second["submit"]["$defs"]["node"]["enum"] == ["h1", *nodes]
    assert "max(reviewed it.rating)" in first["table"]["$defs"]["field"]["enum"]
    assert "No exact match" in last_heard(model, 0)


def test_a_local_models_prompt_stays_the_same_while_its_choices_change(kb, films):
    space = Workspace(Context(kb._catalog.open(films), Options(), None))

    def request():
        described = calls.describe(COT_TOOLS, space, ())
        return local_backend._with_calls_as_json(Request("s", ["q"], described))

    before, (name, arguments) = request(), ACTED.calls[0]
    calls.run(COT_TOOLS, space, ToolCall("", name, json.dumps(arguments)))
    after = request()
    assert (before.system, "Person" in before.system) == (after.system, False)
    reply = {"thought": "Done.", "name": "submit", "arguments": submit("h1").calls[0][1]}
    valid = [jsonschema.Draft202012Validator(each.schema).is_valid for each in (before, after)]
    assert [valid[0](reply), valid[1](reply)] == [False, True]
    assert not valid[1](reply | {"thought": "Sorry. " * 20})


@both
@pytest.mark.parametrize(
    ("last", "requests", "reason"),
    [
        ("It is Casablanca.", 3, "without calling a tool"),
        (Say("It is", "max_tokens"), 2, "cut off"),
        (ACTED, 3, "repeating"),
    ],
)
def test_without_a_submission_there_is_no_answer(model, ask, films, last, requests, reason):
    model.says(ACTED, last)
    answer = ask("q", films, "cot-agent")
    assert (answer.status, answer.items, len(model.requests)) == ("failed", [], requests)
    assert reason in answer.text
    assert "h1: 2 nodes" in answer.steps[0]


def test_a_reply_with_no_call_is_nudged(model, ask, films):
    model.says("I am sorry.", ACTED, submit("h1"))
    assert ask("q", films, "cot-agent").items == ["North Wind", "Salt Road"]
    assert "Reply with a tool call" in last_heard(model, 1)


def test_an_endless_run_of_new_calls_ends(model, ask, films):
    model.says(ACTED, *(near(f"Nobody {number}, *, ?") for number in range(50)))
    assert (ask("q", films, "cot-agent").status, len(model.requests)) == ("failed", 8)


@pytest.mark.parametrize(
    ("question", "doubt"),
    [
        ("Which films have Ada Stone but not Bo Reed?", "no account of 'Bo Reed'"),
        ("Which films have Ada Stone and Zork?", "no account of 'Zork'"),
        ("How many films has Ada Stone?", "asks for a count"),
    ],
)
def test_an_answer_that_leaves_something_out_is_sent_back_once(model, ask, films, question, doubt):
    model.says(ACTED, submit("h1"))
    answer = ask(question, films, "cot-agent")
    assert (doubt in answer.steps[1], doubt in answer.text, len(model.requests)) == (True, True, 3)


@both
@pytest.mark.parametrize("retriever", ["cot-agent", "text2cypher", "kg-agent"])
def test_a_question_has_a_time_limit(model, ask, films, monkeypatch, retriever):
    monkeypatch.setenv("KG_QUESTION_TIMEOUT", "0.05")
    model.says(Say("Thinking", delay=5))
    answer = ask("q", films, retriever)
    assert (answer.status, "KG_QUESTION_TIMEOUT" in answer.text) == ("failed", True)
    assert len(model.requests) <= 1


def test_a_large_answer_costs_no_more_than_a_small_one(model, ask, load):
    rows = "".join(f"{i},Item {i:04},{1 if i < 8 else 2},A\n" for i in range(3, 5008))
    name, sizes = load(f"{HEADER}1,Few,,A\n2,Lot,,A\n{rows}").name, {}
    for hub in ("Few", "Lot"):
        model.says(near(f"?, *, {hub}"), submit("h1"))
        answer = ask("q", name, "cot-agent", limit=9_999)
        sizes[len(answer.items)] = len(model.heard())
    assert sizes[5000] - sizes[5] == len("5000") - len("5")


@pytest.mark.parametrize(
    ("question", "retriever", "status"),
    [
        ("What depends on Slope?", "ckg", "answered"),
        ("What are the prerequisites for Zebra?", "ckg", "not_found"),
        ("Which prerequisite of Slope is hardest?", "text2cypher", "not_found"),
        ("Which easy things need Limit but not Slope", "cot-agent", "not_found"),
    ],
)
def test_auto_says_which_ran_and_why(model, ask, course, question, retriever, status):
    model.says(call("decline") if retriever == "cot-agent" else "NONE")
    answer = ask(question, course)
    assert (answer.retriever, answer.status, bool(model.requests)) == (
        retriever,
        status,
        retriever != "ckg",
    )
    assert answer.steps[0].startswith(f"Ran {retriever}: ")
    assert (f"this question ({retriever})" in answer.text) == (retriever != "ckg")


def test_auto_without_a_model_gives_a_hint(kb, course):
    answer = kb.ask("Which prerequisite of Slope is hardest?", course)
    assert (answer.status, "KG_MODEL" in answer.text) == ("unsupported", True)


def test_the_model_alone_sees_nothing_of_the_graph(model, ask, course):
    model.says("I think so.\nANSWER: Function; Alchemy")
    answer = ask("What does Limit need?", course, "none")
    assert [(node.name, node.type) for node in answer.nodes] == [
        ("Function", "Concept"),
        ("Alchemy", "Unknown"),
    ]
    assert not any(word in model.heard() for word in ("DEPENDS_ON", "Graphing"))


@pytest.mark.parametrize("natural", [False, True])
def test_the_kg_agent_decomposes_navigates_filters_reasons_and_writes(model, ask, web, natural):
    needs = {"needs": ["HttpOnly Attribute", "Cross-Site Scripting"]}
    model.says(needs, {"next": 1}, {"next": 0}, {"scores": [5, 0, 4, 1, 0]}, "Path [1].", "No [1].")
    answer = ask("Does HttpOnly stop XSS?", web, "kg-agent", natural_evidence=natural)
    assert (answer.text, answer.items) == (
        "No [1].",
        ["HttpOnly Attribute", "Cross-Site Scripting"],
    )
    assert [edge.type for edge in answer.edges] == ["DOES_NOT_PREVENT"]
    assert ("[1] HttpOnly Attribute does not prevent" in model.heard()) == natural
    assert ("Hides a cookie from scripts." in model.heard()) != natural
    assert "Path [1]." in model.heard()
    assert "1. HttpOnly Attribute: " in last_heard(model, 3)


def test_the_kg_agent_stops_at_eight_steps_and_abstains_when_nothing_is_relevant(model, ask, web):
    model.says({"needs": ["Cookie"]}, *[{"next": 1}] * 7, {"scores": [1] * 9})
    assert (ask("q", web, "kg-agent").status, len(model.requests)) == ("not_found", 9)
    model.says({"needs": ["Cookie"]}, {"next": 0}, "NONE")
    assert ask("q", web, "kg-agent", relevance_filter=False).status == "not_found"


def test_a_look_up_answers_with_properties_and_a_second_hop_keeps_its_direction(
    model, ask, films, course
):
    model.says(submit("Bo Reed", "details"))
    assert "born: 1970" in ask("q", films, "cot-agent").text
    model.says(near("Slope, DEPENDS_ON, ?"), near("h1, DEPENDS_ON, ?"), submit("h2"))
    assert ask("q", course, "cot-agent").items == ["Function"]
