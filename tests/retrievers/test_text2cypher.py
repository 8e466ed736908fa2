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
        ("MATCH (p:Person) RETURN p.released", "Person has no property released"),
        ("MATCH (p:Person)-[:ACTED_IN]->(:Person) RETURN p", "only from Person to Feature Film"),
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
        ("MATCH (p {name: 'Nobody'}) RETURN p", "not_found", 2),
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
    first, second = (request["messages"][-2]["content"][0]["text"] for request in model.requests)
    assert first == second
    assert len(first) < SCHEMA_CHARACTERS + 1_000
    assert "1980 more" in first


def test_the_answer_is_the_querys_table(model, ask, films):
    degree = "COUNT { (p)-->(:Person) }"
    model.says(
        f"{CAST} RETURN p, p.born AS born, {degree}, date('2020-01-02') AS day ORDER BY born"
    )
    answer = ask("q", films, "text2cypher")
    assert answer.columns == ["p", "born", degree, "day"]
    assert answer.rows == [["Ada Stone", 1950, 0, "2020-01-02"], ["Bo Reed", 1970, 0, "2020-01-02"]]
    assert (answer.ids, "Bo Reed | 1970" in answer.text) == (["ada", "bo"], True)


def test_a_repair_quotes_the_models_own_query(model, ask, kb, films):
    query = "MATCH (p:Person)<-[:ACTED_IN]-(f) RETURN q"
    model.says(query, "NONE")
    ask("q", films, "text2cypher")
    repair = model.requests[1]["messages"][-1]["content"][0]["text"]
    assert (query in repair, repair.count("MATCH")) == (True, 1)
    assert kb._catalog.open(films).record.copy not in model.heard()


@pytest.mark.parametrize(
    ("pattern", "items", "turns"),
    [
        ("(:`Feature Film` {name: 'Last Tide'})-[:DIRECTED]->(p)", ["Cy Vale"], 1),
        ("(p:Person) WHERE (p)<-[:`reviewed it` {rating: 40}]-()", ["Di Moss"], 1),
        ("(p:Person)<-[:DIRECTED]-(f)-[:ACTED_IN]->(:Person {id: 'ada'})", ["Ada Stone"], 2),
        ("(p:Person)<-[:FOLLOWS]-(:Person {name: 'Cy Vale'})", ["Bo Reed"], 0),
        ("(p {id: 'bo'}) WHERE p.name <> '(:Person)<-[:DIRECTED]-()'", ["Bo Reed"], 0),
    ],
)
def test_an_edge_that_can_only_go_the_other_way_is_turned(model, ask, films, pattern, items, turns):
    model.says(f"MATCH {pattern} RETURN DISTINCT p")
    answer = ask("q", films, "text2cypher")
    assert (answer.items, answer.steps[0].count("Turned"), len(model.requests)) == (items, turns, 1)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("MATCH (p:PERSON {id: 'bo'}) RETURN p.Born, 'p.Born'", [[1970, "p.Born"]]),
        (
            "MATCH (p:Person)-[:ACTED_IN]->(f) RETURN f.name ORDER BY count(p) DESC LIMIT 1",
            [["Salt Road", 2]],
        ),
    ],
)
def test_habits_from_sql_are_mended(model, ask, films, query, rows):
    model.says(query)
    assert (ask("q", films, "text2cypher").rows, len(model.requests)) == (rows, 1)
