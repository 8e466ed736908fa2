import pytest

from kgplatform.models import local_backend, notation, schemas
from kgplatform.models.chat import Request
from kgplatform.retrievers.agents import calls
from kgplatform.retrievers.agents.tool_agents import COT_TOOLS
from kgplatform.retrievers.agents.workspace import Workspace
from kgplatform.retrievers.context import Context, Options
from tests.scripted import Say, call, query, submit
from tests.support import HEADER

both = pytest.mark.parametrize("model", ["anthropic", "openai"], indirect=True)

FILM = "Feature Film"
ADAS = f"Ada Stone, ACTED_IN, {FILM}"
ACTED, EXPLORED = query(FILM, where=[ADAS]), query(FILM, where=[ADAS], tool="explore")


@pytest.fixture(autouse=True)
def roomy_context(model):
    """The scripted count of tokens is so low that a long prompt would seem to have been cut."""
    model.loaded = [{"name": "own", "context_length": 32_768}]


def last_heard(model, index=-1):
    return str(model.requests[index]["messages"][-1])


def test_a_result_is_explored_and_then_used(model, ask, films):
    model.says(EXPLORED, query("Person", where=["Person, DIRECTED, h1"]))
    answer = ask("q", films, "cot-agent")
    assert (answer.items, "h1: 2 nodes" in last_heard(model)) == (["Ada Stone"], True)
    assert answer.reading
    assert answer.cypher


def test_a_path_is_an_answer(model, ask, films):
    model.says(call("path", source="Di Moss", relation="FOLLOWS", target="Bo Reed"))
    assert ask("q", films, "cot-agent").items == ["Di Moss", "Cy Vale", "Bo Reed"]


@both
def test_the_semantic_agent_searches_then_crawls(model, ask, course):
    crawl = call("neighbors", of="h1", relation="DEPENDS_ON", direction="out")
    model.says(call("search", text="Slope"), crawl, submit("h2", "count"))
    assert ask("How many does it need?", course, "semantic-agent").value == 1
    assert len(model.requests[0]["tools"]) == 4


@pytest.mark.parametrize(
    ("bad", "advice"),
    [
        (call("teleport"), "Use one of answer"),
        (call("answer", where=[]), "required"),
        (call("search", text="Bo Reed", colour="red"), "search takes text"),
        (call("answer", '{"columns": ["Bo'), "not a JSON object"),
        (query("Person", where=["Bo Red, *, Person"]), "Similar: Bo Reed"),
        (query("Person", where=["Bo Reed, SANG, Person"]), "ACTED_IN, DIRECTED"),
        (query("Person", where=["Bo Reed, (missing), Person"]), "call decline"),
        (query("Person", where=["Salt Road, FOLLOWS, Person"]), "Person ACTED_IN Feature Film"),
        (query("Person", where=["height, >, 2"]), "no field 'height'"),
        (query("Person", where=["born, >, old"]), "INTEGER"),
        (query("Person", FILM), "A link is missing"),
        (query("Person", where=[ADAS]), "No link has Person"),
        (query("Person", "released", where=[f"Person, not DIRECTED, {FILM}"]), "beyond a not"),
        (query("Person", where=["h7, FOLLOWS, Person"]), "none yet"),
        (query("edges"), "Give the edges as a link"),
        (query("yes_no"), "Give a condition"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("model", ["openai"], indirect=True)
def test_a_bad_call_gets_advice_and_the_agent_goes_on(model, ask, films, bad, advice):
    model.says(bad, ACTED)
    assert ask("q", films, "cot-agent").items == ["North Wind", "Salt Road"]
    assert advice in last_heard(model, 1).replace("\\'", "'")


def test_every_tool_is_strict_with_the_real_names_and_the_live_handles(model, ask, films):
    model.says(EXPLORED, call("decline"))
    assert ask("Did ada stone meet Zork?", films, "cot-agent").status == "not_found"
    first, second = ({t["name"]: t["input_schema"] for t in r["tools"]} for r in model.requests)
    assert all(tool["strict"] for tool in model.requests[0]["tools"])
    nodes = [FILM, "Person", "Ada Stone", "Zork", "*", "(missing)"]
    assert first["path"]["$defs"]["node"]["enum"] == nodes
    assert set(second["path"]["$defs"]["node"]["enum"]) == {"h1", *nodes}
    assert {"max(reviewed it.rating)", "max(rating)"} < set(
        first["answer"]["$defs"]["field"]["enum"]
    )
    ends = [
        p["enum"] for p in schemas.parts(first["answer"]) if "other Person" in p.get("enum", ())
    ]
    assert ["Person", "other Person", "Ada Stone", "Zork", "*", "(missing)"] in ends
    assert "No exact match" in last_heard(model, 0)


def test_a_local_models_prompt_stays_the_same_while_its_choices_change(kb, films):
    space = Workspace(Context(kb._catalog.open(films), Options(), None))
    before = calls.describe(COT_TOOLS, space, ())
    calls.run(COT_TOOLS, space, notation.read('explore(["Person"])', before)[1])
    after = calls.describe(COT_TOOLS, space, ())
    prompts = {local_backend._in_notation(Request("s", ["q"], t)).system for t in (before, after)}
    assert ["Person" in prompt for prompt in prompts] == [False]
    assert ["h1" in notation.grammar(tools) for tools in (before, after)] == [False, True]


@both
@pytest.mark.parametrize(
    ("last", "requests", "reason"),
    [
        ("It is Casablanca.", 3, "without calling a tool"),
        (Say("It is", "max_tokens"), 2, "cut off"),
        (EXPLORED, 3, "repeating"),
        (query("Person", FILM), 4, "A link is missing"),
    ],
)
def test_what_was_explored_is_no_answer(model, ask, films, last, requests, reason):
    model.says(EXPLORED, last)
    answer = ask("q", films, "cot-agent")
    assert (answer.status, answer.items, len(model.requests)) == ("failed", [], requests)
    assert reason in answer.text
    assert "h1: 2 nodes" in answer.steps[0]


def test_a_reply_with_no_call_is_nudged(model, ask, films):
    model.says("I am sorry.", ACTED)
    assert ask("q", films, "cot-agent").items == ["North Wind", "Salt Road"]
    assert "Reply with a tool call" in last_heard(model, 1)


def test_an_endless_run_of_new_calls_ends(model, ask, films):
    model.says(*(query("Person", limit=number + 1, tool="explore") for number in range(50)))
    assert (ask("q", films, "cot-agent").status, len(model.requests)) == ("failed", 8)


@pytest.mark.parametrize("retriever", ["cot-agent", "text2cypher"])
@pytest.mark.parametrize(
    ("question", "status", "fault"),
    [
        ("Which films have Ada Stone?", "answered", ""),
        ("Which films have Ada Stone and Bo Reed?", "failed", "no account of 'Bo Reed'"),
        ("Which films do not have Ada Stone?", "failed", "no account of 'not'"),
        ("Which films have Ada Stone and Zork?", "not_found", "nothing called 'Zork'"),
        ("How many films has Ada Stone?", "failed", "a list, and not a count"),
        ("Which films had Ada Stone after 2005?", "failed", "no account of '2005'"),
        ("Which is the latest film with Ada Stone?", "failed", "no account of 'latest'"),
        ("Which people are in Ada Stone's films?", "failed", "and not Person"),
        ("Which films has Ada Stone directed?", "answered", "no account of 'DIRECTED'"),
    ],
)
def test_an_answer_that_overlooks_something_is_not_passed_off(
    model, ask, films, retriever, question, status, fault
):
    cypher = "MATCH ({name: 'Ada Stone'})-[:ACTED_IN]->(f) RETURN f"
    model.says(ACTED if retriever == "cot-agent" else cypher)
    answer = ask(question, films, retriever)
    assert (answer.status, fault in answer.text) == (status, True), answer.text
    assert (len(model.requests) > 1) == bool(fault)


def test_an_empty_answer_does_not_lose_to_one_that_drops_a_condition(model, ask, films):
    model.says(
        query(FILM, where=[f"Bo Reed, DIRECTED, {FILM}"]),
        query(FILM, where=[f"Bo Reed, *, {FILM}"]),
    )
    assert ask("Which films has Bo Reed directed?", films, "cot-agent").status == "not_found"


def test_a_later_try_is_made_afresh_and_the_best_is_kept(model, ask, films):
    both_of_them = query(FILM, where=[ADAS, f"Bo Reed, ACTED_IN, {FILM}"])
    model.says(ACTED, both_of_them)
    assert ask("Which films have Ada Stone and Bo Reed?", films, "cot-agent").items == ["Salt Road"]
    first, second = (request["messages"] for request in model.requests)
    assert [turn["role"] for turn in second[len(first) :]] == ["user"]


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
        model.says(
            query("Concept", where=[f"Concept, DEPENDS_ON, {hub}"], tool="explore"),
            query("Concept", where=["Concept, =, h1"]),
        )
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
