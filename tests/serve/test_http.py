import itertools
import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from kgplatform import Evidence
from kgplatform.retrievers.registry import RETRIEVERS, Retriever
from kgplatform.serve import limits
from tests.scripted import Say
from tests.support import start_kg

TOKEN = "correct-horse-battery-staple"
LIMIT = {"domain": "course", "question": "What are the prerequisites for Limit?"}


def cypher(http, query, **more):
    return http.post("/api/cypher", json={"query": query, **more})


def test_an_answer_is_the_one_that_the_library_gives(http, kb):
    served, direct = http.post("/api/ask", json=LIMIT).json(), kb.ask(**LIMIT).to_dict()
    assert served["items"] == ["Function", "Graphing"]
    assert served | {"usage": 0} == json.loads(json.dumps(direct)) | {"usage": 0}


def test_a_table_keeps_the_types_of_its_cells(http, monkeypatch):
    table = Evidence(columns=("a", "b"), rows=((1, "2024-02-29"), (float("inf"), None)))
    monkeypatch.setitem(RETRIEVERS, "auto", Retriever("auto", lambda *_: table))
    served = http.post("/api/ask", json=LIMIT).json()
    assert served["rows"] == [[1, "2024-02-29"], ["Infinity", None]]


def test_an_answer_can_be_sent_back_for_a_follow_up(http):
    cut_short = http.post("/api/ask", json=LIMIT | {"limit": 1}).json()
    follow_up = LIMIT | {"question": "Which of them?", "previous": cut_short}
    assert "it was cut short" in http.post("/api/ask", json=follow_up).json()["text"]
    assert http.post("/api/ask", json=LIMIT | {"previous": {"ids": 3}}).status_code == 422


def test_an_answers_cypher_runs_in_the_console(http):
    question = {"domain": "course", "question": "What are all the prerequisites of Derivative?"}
    answer = http.post("/api/ask", json=question | {"explain": True}).json()
    rows = cypher(http, answer["explained"], domain="course").json()["rows"]
    assert [row["node"]["name"] for row in rows] == answer["items"] != []


def test_domains_search_plan_and_recommend(http):
    assert "course" in [domain["name"] for domain in http.get("/api/domains").json()["domains"]]
    about = http.get("/api/domain", params={"domain": "COURSE"}).json()
    assert (about["nodes"], about["schema"]["patterns"][0]["type"]) == (14, "DEPENDS_ON")
    assert "sources" not in about
    hits = http.get("/api/search", params={"domain": "course", "text": "input/output", "k": 2})
    assert hits.json()["nodes"][0]["name"] == "Input/Output"
    student = {"domain": "course", "mastered": ["Graphing", "Slope"]}
    plan = http.post("/api/plan", json=student | {"goals": ["Derivative"]}).json()
    assert plan["items"] == ["Limit", "Derivative"]
    advice = http.post("/api/recommend", json=student | {"question": "What is a Derivative?"})
    assert advice.json()["items"][0] == "Limit"


def test_a_node_and_its_subgraph_stay_in_their_domain(http):
    node = http.get("/api/node", params={"domain": "films", "id": "f2"}).json()
    assert node["properties"] == {"released": 2005}
    assert [(r["type"], r["total"]) for r in node["relations"]] == [
        ("ACTED_IN", 2),
        ("DIRECTED", 1),
    ]
    around = http.post("/api/subgraph", json={"domain": "films", "around": ["f2"]}).json()
    assert ({n["id"] for n in around["nodes"]}, len(around["edges"])) == ({"f2", "ada", "bo"}, 3)


def test_cypher_sees_one_domain_or_all(http):
    count = "MATCH (n {name: $name}) WHERE n.domain STARTS WITH 'films' RETURN count(n) AS n"
    named = {"parameters": {"name": "Ada Stone"}}
    assert cypher(http, count, domain="films", **named).json()["rows"] == [{"n": 1}]
    assert cypher(http, count, **named).json()["rows"] == [{"n": 2}]
    query = "MATCH ()-[r:FOLLOWS]->(b) RETURN {edge: r} ORDER BY b.name"
    cut = cypher(http, query, domain="films", limit=1).json()
    assert cut["truncated"]
    assert cut["edges"] == [{"source": "cy", "type": "FOLLOWS", "target": "bo"}]
    assert {node["name"] for node in cut["nodes"]} == {"Cy Vale", "Bo Reed"}


def test_values_that_json_lacks_come_as_text(http):
    rows = cypher(http, "RETURN 0.0 / 0.0 AS nan, date('2020-01-31') AS day").json()["rows"]
    assert rows == [{"nan": "NaN", "day": "2020-01-31"}]


@pytest.mark.parametrize("domain", [None, "course"])
@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n {name: 'Set Theory'}) DETACH DELETE n",
        "LOAD CSV FROM 'file:///learning-graph.csv' AS row RETURN row",
        "SHOW TRANSACTIONS",
        "CALL dbms.listConfig()",
        "RETURN $missing",
    ],
)
def test_cypher_that_cannot_be_served_is_refused(http, kb, query, domain):
    assert cypher(http, query, domain=domain).status_code == 400
    assert kb.cypher("MATCH (n:Kg {domain: 'course', id: '2'}) RETURN n")


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        (LIMIT | {"domain": "coarse"}, 404, "Did you mean course?"),
        (LIMIT | {"retriever": "text2cypher"}, 400, "needs a language model"),
        (LIMIT | {"model": "anthropic:dear"}, 422, "body.model"),
        (LIMIT | {"question": "?" * (limits.QUESTION_CHARACTERS + 1)}, 422, "at most 2000"),
        (LIMIT | {"limit": limits.MOST_ROWS + 1}, 422, "10000"),
        (LIMIT | {"question": "?" * limits.BODY_BYTES}, 413, "1,048,576 bytes"),
    ],
)
def test_a_bad_request_is_told_why(http, body, status, said):
    reply = http.post("/api/ask", json=body)
    assert reply.status_code == status
    assert said in reply.json()["detail"]


def test_bodies_that_are_odd_as_bytes(http):
    def status(content, kind="application/json"):
        return http.post("/api/cypher", content=content, headers={"Content-Type": kind}).status_code

    assert status(itertools.repeat(b" " * 2**16, 17)) == 413  # Chunked, so of no declared length.
    assert status(b'{"query": "RETURN 1"}', "text/plain") == 415
    assert status(b"[" * 100_000) == 400
    assert status(rb'{"query": "RETURN $a", "parameters": {"a": "\ud800"}}') in (400, 422)
    assert status(b'{"query": "RETURN $a", "parameters": {"a": 99999999999999999999}}') == 400
    assert status(b'{"query": "RETURN 1"}') == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "[::1]:9000"}, 200),
    ],
)
def test_only_our_own_page_may_call(http, headers, status):
    assert http.post("/api/ask", json=LIMIT, headers=headers).status_code == status


def test_the_page_comes_with_a_strict_policy(http):
    reply = http.get("/", headers={"Sec-Fetch-Site": "cross-site"})  # A link from another site.
    policy = reply.raise_for_status().headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert http.get("/static/%2e%2e/page.py").status_code == 404


def test_a_token_guards_the_api_under_any_name(serve):
    http = serve(token=TOKEN)

    def status(**headers):
        return http.post("/api/ask", json=LIMIT, headers=headers).status_code

    assert status() == status(Authorization="Bearer wrong") == status(Authorization=TOKEN) == 401
    assert status(Authorization=f"Bearer {TOKEN}", Host="kg.example") == 200
    assert status(Authorization=f"Bearer {TOKEN}", Origin="https://elsewhere.example") == 403
    assert http.get("/openapi.json").json()["security"] == [{"token": []}]


def test_another_address_needs_a_good_token_before_anything_listens(kg, monkeypatch):
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("It listened."))
    assert "needs a token" in kg("serve", "--host", "0.0.0.0", code=2).stderr
    assert "16 or more" in kg("serve", "--host", "0.0.0.0", "--token", "short", code=2).stderr


def test_a_port_in_use_is_one_message(http, kg):
    assert "Choose another --port" in kg("serve", "--port", http.base_url.port, code=1).stderr


def test_spending_stops_at_the_servers_limit(serve, model):
    model.says("Function.")
    http = serve(max_cost=0.0001)
    statuses = [
        http.post("/api/ask", json=LIMIT | {"retriever": "none"}).status_code for _ in "abc"
    ]
    assert (statuses, len(model.requests)) == ([200, 402, 402], 1)


def test_a_slow_request_ends_at_the_time_limit(serve, model):
    model.says(Say("Function.", delay=1))
    reply = serve(seconds=0.1).post("/api/ask", json=LIMIT | {"retriever": "none"})
    assert reply.status_code == 504
    assert "--timeout" in reply.json()["detail"]


def test_the_command_serves_until_ctrl_c(course):
    process = start_kg("serve", "--port", 0, "--json")
    try:
        url = json.loads(process.stdout.readline())["url"]
        reply = httpx.post(f"{url}api/ask", json=LIMIT, timeout=120, trust_env=False)
    finally:
        process.send_signal(signal.SIGINT)
        printed = process.communicate()
    assert reply.json()["items"] == ["Function", "Graphing"]
    assert (process.returncode, printed) == (0, ("", ""))


@pytest.mark.parametrize("seconds", [0, pytest.param(60, marks=pytest.mark.long)])
def test_32_clients_at_once_get_right_answers(serve, seconds):
    """The server is new, so they also race to fill its caches. The decoy has the same names."""
    url = serve().base_url
    count = "MATCH (:Concept)-[r]->() RETURN count(r) AS n"
    cases = [
        ("ask", LIMIT, "items", ["Function", "Graphing"]),
        ("ask", LIMIT | {"domain": "decoy"}, "items", ["Approach to Infinity"]),
        ("plan", {"domain": "course", "goals": ["Slope"]}, "ids", ["1", "4", "9"]),
        ("cypher", {"domain": "decoy", "query": count}, "rows", [{"n": 13}]),
        ("subgraph", {"domain": "course"}, "shows", "domain"),
        ("recommend", {"domain": "course", "question": "Slope?", "k": 1}, "items", ["Function"]),
    ]
    end = time.monotonic() + seconds

    def client(number):
        with httpx.Client(base_url=url, timeout=120, trust_env=False, verify=False) as http:
            turn = 0
            while turn < len(cases) or time.monotonic() < end:
                path, body, key, right = cases[(number + turn) % len(cases)]
                assert http.post(f"/api/{path}", json=body).raise_for_status().json()[key] == right
                turn += 1
        return turn

    with ThreadPoolExecutor(32) as clients:
        print(sum(clients.map(client, range(32))), "requests")


def test_a_reading_that_was_not_offered_is_not_taken(http, course):
    body = {"domain": course, "question": "\v", "reading": "What depends on Limit?"}
    assert http.post("/api/ask", json=body).json()["status"] == "unsupported"
