import pytest

from kgplatform.retrievers.prompts import SCHEMA_CHARACTERS
from tests.scripted import Say

CAST = "MATCH (p)-[r:ACTED_IN]->({name: 'Salt Road'})"


@pytest.mark.parametrize("model", ["anthropic", "openai"], indirect=True)
@pytest.mark.parametrize("returned", ["p", "p.name", "p.id", "p, p.born", "collect(p.name)"])
def test_nodes_however_the_query_returns_them(model, ask, films, returned):
    model.says(f"Sure:\n```cypher\n{CAST} RETURN {returned};\n```")
    answer = ask("who is in salt road?", films, "text2cypher")
    assert sorted(answer.items) == ["Ada Stone", "Bo Reed"]
    assert '\\"Salt Road\\" (Feature Film)' in model.heard()


@pytest.mark.parametrize("stop", ["end_turn", "max_tokens"])
def test_an_explanation_after_the_query_is_dropped(model, ask, films, stop):
    model.says(Say(f"{CAST}\n\nReturn p\n\nThis query finds the cast", stop))
    assert (len(ask("q", films, "text2cypher").items), len(model.requests)) == (2, 1)


def test_edges_counts_and_other_values(model, ask, kb, films):
    model.says(
        f"{CAST} RETURN r", f"{CAST} RETURN count(r)", "RETURN {k: CASE WHEN true THEN 1 END}"
    )
    edges, count, other = (ask("q", films, "text2cypher") for _ in range(3))
    assert ({edge.source for edge in edges.edges}, len(edges.nodes)) == ({"ada", "bo"}, 3)
    assert count.value == next(iter(kb.cypher(count.explain())[0].values())) == 2
    assert (other.items, other.cypher[0].query) == (
        ['{"k": 1}'],
        "RETURN {k: CASE WHEN true THEN 1 END}",
    )


@pytest.mark.parametrize(
    ("first", "complaint"),
    [
        (f"{CAST} RETURN q", "not defined"),
        ("MATCH (p:Actor) RETURN p", "no label Actor"),
        ("MATCH (p) WHERE p.shoe_size > 3 RETURN p", "shoe_size"),
        ("MATCH (p) SET p.name = 'x' RETURN p", "not read-only"),
        (Say("MATCH (p) RETURN p", "max_tokens"), "cut off"),
    ],
)
def test_one_repair_round_then_the_answer(model, ask, films, first, complaint):
    model.says(first, f"{CAST} RETURN p")
    answer = ask("q", films, "text2cypher")
    assert (len(answer.items), len(model.requests), answer.usage.input_tokens) == (2, 2, 200)
    assert complaint in str(model.requests[1]["messages"][-1])


@pytest.mark.parametrize(
    ("reply", "status", "calls"),
    [
        ("nonsense", "failed", 3),
        ("MATCH (p:Actor) RETURN count(p)", "not_found", 3),
        ("MATCH (p {name: 'Nobody'}) RETURN p", "not_found", 1),
        ("NONE", "not_found", 1),
        (Say("", "refusal"), "failed", 1),
    ],
)
def test_no_answer_is_made_up(model, ask, films, reply, status, calls):
    model.says(reply)
    answer = ask("q", films, "text2cypher", prose="direct")
    assert (answer.status, answer.items, answer.value, len(model.requests)) == (
        status,
        [],
        None,
        calls,
    )


def test_a_runaway_query_is_stopped(model, ask, films, monkeypatch):
    monkeypatch.setenv("KG_QUERY_TIMEOUT", "1")
    model.says(
        "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a + b)", "NONE"
    )
    ask("q", films, "text2cypher")
    assert "time limit" in model.heard()


def test_the_prompt_keeps_its_budget_and_its_prefix(model, ask, load):
    keys = [f"property_{number}" for number in range(2_000)]
    nodes = f"id,type,{','.join(keys)}\n" + f"wide,Wide,{','.join('1' * 2_000)}\n"
    nodes += "".join(f"n{number},Label{number}\n" for number in range(400))
    edges = "source,type,target\n" + "".join(f"wide,TYPE_{n},n{n}\n" for n in range(400))
    name = load({"nodes.csv": nodes, "edges.csv": edges}).name
    model.says("NONE")
    for question in ("one", "another about n7"):
        ask(question, name, "text2cypher")
    first, second = (request["system"][0]["text"] for request in model.requests)
    assert first == second
    assert len(first) < SCHEMA_CHARACTERS + 1_000
    assert "1980 more" in first


def test_further_columns_describe_the_first(model, ask, films):
    model.says("MATCH (p {id: 'bo'}) RETURN p.name, p.born AS born")
    assert ask("When was he born?", films, "text2cypher").text == "Bo Reed (born: 1970)."
