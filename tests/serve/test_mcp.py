"""The official client talks to `kg mcp` over stdio."""

import json
import os
import subprocess
import sys

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from kgplatform import KnowledgeBase
from tests.support import ROOT


@pytest.fixture(scope="module")
def session(course, films):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "kgplatform", "mcp"], env=dict(os.environ)
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(command)) as client,
    ):
        yield portal, client


@pytest.fixture
def call(session):
    portal, client = session

    def call_tool(tool, /, *, fails=False, **arguments):
        result = portal.call(client.call_tool, tool, arguments)
        (content,) = result.content
        assert bool(result.is_error) == fails, content.text
        return json.loads(content.text) if content.text.startswith("{") else content.text

    return call_tool


def test_every_tool_is_described_read_only_and_in_the_manual(session):
    portal, client = session
    tools = portal.call(client.list_tools).tools
    manual = (ROOT / "docs" / "http.md").read_text(encoding="utf-8")
    assert {"ask", "plan", "cypher", "neighbors", "submit"} <= {tool.name for tool in tools}
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
    assert [tool.name for tool in tools if f"`{tool.name}`" not in manual] == []


def test_ask_is_right_and_compact(call):
    question = {"domain": "course", "question": "What are the prerequisites for Limit?"}
    answer = call("ask", **question)
    assert answer.keys() == {"question", "status", "text", "items", "ids", "columns", "rows"}
    assert (answer["items"], answer["ids"]) == (["Function", "Graphing"], ["1", "4"])
    assert answer["rows"] == [["Function"], ["Graphing"]]
    cut_short = call("ask", **question, limit=1)
    followed = call("ask", domain="course", question="Which of them?", previous=cut_short)
    assert "it was cut short" in followed["text"]
    proved = call("ask", **question, proof=True)
    assert ["Limit", "DEPENDS_ON", "Graphing"] in proved["edges"]
    assert "MATCH" in proved["cypher"]
    assert (
        call("ask", domain="course", question="Is Limit a prerequisite of Slope?")["value"] is False
    )


def test_the_other_tools(call):
    assert "films" in [domain["name"] for domain in call("domains")["domains"]]
    assert "(:Person)-[:FOLLOWS]->(:Person)" in call("schema", domain="films")
    assert call("search", domain="films", text="salt road", k=1)["nodes"][0]["id"] == "f2"
    assert call("node", domain="films", name="Salt Road")["neighbours"]["<-ACTED_IN-"] == 2
    edges = call("subgraph", domain="course", around=["Set Theory"])["edges"]
    assert edges == [["Domain and Range", "DEPENDS_ON", "Set Theory"]]
    student = {"domain": "course", "mastered": ["Slope"]}
    assert call("plan", goals=["Derivative"], **student) == {"items": ["Limit", "Derivative"]}
    assert call("recommend", question="Derivative?", **student)["items"][0] == "Limit"
    counted = call("cypher", domain="films", query="MATCH (p:Person) RETURN count(p) AS people")
    assert counted == {"columns": ["people"], "rows": [[4]]}


def test_graph_tools_build_on_earlier_handles_of_their_domain(call):
    def handle(tool, **arguments):
        return call(tool, domain="films", **arguments).partition(":")[0]

    ada = handle("neighbors", of="Ada Stone", relation="ACTED_IN")
    bo = handle("neighbors", of="Bo Reed", relation="ACTED_IN")
    only_ada = handle("combine", a=ada, op="minus", b=bo)
    assert call("submit", domain="films", handle=only_ada)["items"] == ["North Wind"]
    assert call("submit", domain="films", handle=ada, answer="count")["value"] == 2
    directed = call("submit", domain="films", handle=handle("edges", of="Cy Vale", to="Last Tide"))
    assert directed["edges"] == [["Cy Vale", "DIRECTED", "Last Tide"]]
    assert "none yet" in call("submit", domain="course", handle=ada, fails=True)


@pytest.mark.parametrize(
    ("tool", "arguments", "items"),
    [
        ("neighbors", {"of": "Ada Stone (Person)", "where": "released > 2000"}, ["Salt Road"]),
        ("neighbors", {"of": "Di Moss", "where": "rating < 50"}, ["North Wind"]),
        ("neighbors", {"of": "Ada Stone", "relation": "acted in", "then": "ACTED_IN"}, ["Bo Reed"]),
        ("neighbors", {"of": "Ada Stone", "not_of": "Bo Reed"}, ["North Wind"]),
        ("neighbors", {"of": "Ada Stone", "also_of": "Bo Reed"}, ["Salt Road"]),
        ("common", {"a": "Ada Stone", "b": "Bo Reed"}, ["Salt Road"]),
        ("lookup", {"of": "Person", "where": "born >= 1970 and name contains Vale"}, ["Cy Vale"]),
    ],
)
def test_a_graph_tools_options(call, tool, arguments, items):
    handle = call(tool, domain="films", **arguments).partition(":")[0]
    assert call("submit", domain="films", handle=handle)["items"] == items


def test_a_mistake_comes_back_with_its_fix(call):
    assert "Did you mean films?" in call("schema", domain="flims", fails=True)
    assert "Ada Stone" in call("neighbors", domain="films", of="Ada Stoen", fails=True)
    assert "not read-only" in call("cypher", query="CREATE (:X)", fails=True)
    assert "2000" in call("ask", domain="course", question="?" * 2001, fails=True)


@pytest.mark.long
def test_stdout_is_only_protocol_while_neo4j_starts(tmp_path):
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "domains", "arguments": {}}},
    ]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command, environment = [sys.executable, "-m", "kgplatform", "mcp"], {"KG_HOME": str(tmp_path)}
    process = subprocess.Popen(command, env=os.environ | environment, text=True, **pipes)
    try:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)
        replies = [json.loads(process.stdout.readline()) for _ in range(2)]
    finally:
        rest, notices = process.communicate()
        KnowledgeBase(tmp_path).server.stop()
    assert replies[1]["result"]["content"][0]["text"] == '{"domains":[]}'
    assert rest == ""
    assert "Starting Neo4j" in notices
