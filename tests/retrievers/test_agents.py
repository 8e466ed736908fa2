import pytest

from tests.scripted import Say, call
from tests.support import HEADER

both = pytest.mark.parametrize("model", ["anthropic", "openai"], indirect=True)
ACTED = call("neighbors", of="Ada Stone", relation="ACTED_IN")


@pytest.mark.parametrize(
    ("calls", "items"),
    [
        (
            [call("neighbors", of="salt road", relation="acted in", direction="out")],
            ["Ada Stone", "Bo Reed"],
        ),
        ([call("neighbors", of="Ada Stone (Person)", where="released > 2000")], ["Salt Road"]),
        (
            [call("neighbors", of="Di Moss", relation="reviewed it", where="rating < 50")],
            ["North Wind"],
        ),
        ([call("neighbors", of="Ada Stone", relation="ACTED_IN", then="ACTED_IN")], ["Bo Reed"]),
        (
            [call("neighbors", of="Ada Stone", relation="ACTED_IN", not_of="Bo Reed")],
            ["North Wind"],
        ),
        (
            [call("neighbors", of="Di Moss", relation="FOLLOWS", direction="out", transitive=True)],
            ["Bo Reed", "Cy Vale"],
        ),
        ([call("neighbors", of="Ada Stone", also_of="Bo Reed")], ["Salt Road"]),
        ([call("neighbors", of=["Cy Vale"], relation="FOLLOWS", direction="OUT")], ["Bo Reed"]),
        ([call("common", a="Ada Stone", b="Bo Reed")], ["Salt Road"]),
        (
            [ACTED, call("neighbors", of="Di Moss"), call("combine", a="h1", op="and", b="h2")],
            ["North Wind"],
        ),
        ([call("most", among="Feature Film", relation="ACTED_IN")], ["Salt Road"]),
        ([call("lookup", of="Person", where="born >= 1970 and name contains Vale")], ["Cy Vale"]),
        (
            [call("path", a="Di Moss", b="Bo Reed", relation="FOLLOWS")],
            ["Di Moss", "Cy Vale", "Bo Reed"],
        ),
    ],
)
def test_each_tool(model, ask, films, calls, items):
    model.says(*calls, call("submit", handle=f"h{len(calls)}"))
    answer = ask("q", films, "cot-agent")
    assert answer.items == items, answer.steps
    assert answer.reading
    assert answer.cypher


@both
def test_the_semantic_agent_searches_then_crawls(model, ask, course):
    crawl = call("neighbors", of="h1", relation="DEPENDS_ON", direction="out")
    model.says(call("search", text="Slope"), crawl, call("submit", handle="h2", answer="count"))
    assert ask("q", course, "semantic-agent").value == 1
    assert len(model.requests[0]["tools"]) == 4


@both
@pytest.mark.parametrize(
    ("bad", "advice"),
    [
        (call("teleport"), "Use one of neighbors"),
        (call("neighbors"), "of must be given"),
        (call("neighbors", of="Bo Reed", colour="red"), "not colour"),
        (call("neighbors", of={"a": 1}), "of must be a str"),
        (call("neighbors", of="Bo Reed", direction="up"), "direction must be one of any, out, in."),
        (call("neighbors", '{"of": "Bo'), "not a JSON object"),
        (call("neighbors", of="Bo Red"), "Similar: Bo Reed"),
        (call("neighbors", of="Bo Reed", relation="SANG"), "ACTED_IN, DIRECTED"),
        (call("neighbors", of="Salt Road", relation="FOLLOWS"), "Person ACTED_IN Feature Film"),
        (call("neighbors", of="Bo Reed", where="height > 2"), "Use one of born, name"),
        (call("combine", a="h7", op="and", b="h8"), "none yet"),
        (call("submit", handle="Invented Person"), "Submit a handle"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_call_gets_advice_and_the_agent_goes_on(model, ask, films, bad, advice):
    model.says(bad, ACTED, call("submit", handle="h1"))
    assert ask("q", films, "cot-agent").items == ["North Wind", "Salt Road"]
    assert advice in str(model.requests[1]["messages"][-1])


@both
@pytest.mark.parametrize("last", ["It is Casablanca.", Say("It is", "max_tokens"), ACTED])
def test_without_a_submission_the_last_handle_answers_and_the_trace_says_so(
    model, ask, films, last
):
    model.says(ACTED, last)
    answer = ask("q", films, "cot-agent")
    assert answer.items == ["North Wind", "Salt Road"]
    assert "its last handle, h1" in answer.steps[-1]
    assert len(model.requests) <= 3


def test_an_endless_run_of_new_calls_ends(model, ask, films):
    model.says(*(call("neighbors", of=f"Nobody {number}") for number in range(50)))
    assert (ask("q", films, "cot-agent").status, len(model.requests)) == ("failed", 8)


def test_prose_with_no_evidence_is_not_an_answer(model, ask, films):
    model.says("Everyone knows that it is Casablanca.")
    answer = ask("q", films, "cot-agent")
    assert (answer.status, "Casablanca" in answer.text) == ("not_found", False)


def test_a_large_answer_costs_no_more_than_a_small_one(model, ask, load):
    rows = "".join(f"{i},Item {i:04},{1 if i < 8 else 2},A\n" for i in range(3, 5008))
    name, sizes = load(f"{HEADER}1,Few,,A\n2,Lot,,A\n{rows}").name, {}
    for hub in ("Few", "Lot"):
        model.says(call("neighbors", of=hub), call("submit", handle="h1"))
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
    model.says("NONE")
    answer = ask(question, course)
    assert (answer.retriever, answer.status, bool(model.requests)) == (
        retriever,
        status,
        retriever != "ckg",
    )
    assert answer.steps[0].startswith(f"Ran {retriever}: ")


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


def test_the_kg_agent_stops_at_eight_steps_and_abstains_when_nothing_is_relevant(model, ask, web):
    model.says({"needs": ["Cookie"]}, *[{"next": 1}] * 7, {"scores": [1] * 9})
    assert (ask("q", web, "kg-agent").status, len(model.requests)) == ("not_found", 9)
    model.says({"needs": ["Cookie"]}, {"next": 0}, "NONE")
    assert ask("q", web, "kg-agent", relevance_filter=False).status == "not_found"


def test_a_look_up_answers_with_properties_and_a_second_hop_keeps_its_direction(
    model, ask, films, course
):
    model.says(call("lookup", of="Bo Reed"), call("submit", handle="h1"))
    assert "born: 1970" in ask("q", films, "cot-agent").text
    twice = call("neighbors", of="Slope", relation="DEPENDS_ON", then="DEPENDS_ON", direction="out")
    model.says(twice, call("submit", handle="h1"))
    assert ask("q", course, "cot-agent").items == ["Function"]
