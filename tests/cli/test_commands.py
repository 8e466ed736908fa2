import json

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from kgplatform.cli import console
from tests.support import COURSE, HEADER, write_files


def test_a_domain_from_validate_to_drop(kg, tmp_path):
    folder = write_files(tmp_path / "Tour", COURSE)
    assert kg("validate", folder, "--json").json["longest_chain"] == 6
    loaded = kg("load-domain", folder, "--no-embeddings", "--json")
    assert [loaded.json["domains"][0][key] for key in ("name", "nodes", "edges")] == [
        "Tour",
        14,
        18,
    ]
    assert "repeats the label" in loaded.stderr
    assert "Tour" in [each["name"] for each in kg("--json", "domains").json["domains"]]
    assert "Derivatives" in kg("show", "tour").stdout
    assert "(Concept)-[DEPENDS_ON]->(Concept)" in kg("schema", "-d", "tour").stdout
    hit = kg("search", "limit", "-d", "TOUR", "-k", 1, "--json").json["nodes"]
    assert hit == [{"id": "5", "name": "Limit", "type": "Concept", "score": 1.0}]
    assert "--yes" in kg("drop", "tour", code=2).stderr
    assert kg("drop", "tour", "--yes", "--json").json == {"dropped": "Tour"}
    assert "no domain 'tour'" in kg("show", "tour", code=1).stderr


def test_validate_needs_no_server_and_exits_1_on_errors(kg, tmp_path, monkeypatch):
    monkeypatch.setenv("KG_HOME", str(tmp_path / "unused"))
    folder = write_files(tmp_path / "loop", {"learning-graph.csv": HEADER + "1,A,1,X\n"})
    assert "line 2" in kg("validate", folder, "--json", code=1).json["errors"][0]
    assert not (tmp_path / "unused").exists()


def test_an_answer_has_every_key_whatever_its_status(kg, course, tmp_path):
    asked = [(course, "What is Limit?"), (course, "What is Zebra?"), ("absent", "What is Limit?")]
    text = "".join(json.dumps({"domain": d, "question": q}) + "\n" for d, q in asked)
    answers = kg("ask", "--questions", write_files(tmp_path, {"q": text}) / "q", "--json").lines
    assert [answer["status"] for answer in answers] == ["answered", "not_found", "failed"]
    assert [answer["question"] for answer in answers] == [question for _, question in asked]
    for answer in answers:
        assert answer.keys() >= {
            *("status", "reading", "text", "items", "value", "nodes", "edges", "passages"),
            *("cypher", "truncated", "retriever", "usage", "question", "columns", "rows", "ids"),
            "plain_cypher",
        }
        assert bool(answer["columns"]) == bool(answer["ids"]) == (answer["status"] == "answered")
        assert answer["usage"].keys() == {"input_tokens", "output_tokens", "cost_usd", "seconds"}


def test_what_explain_prints_runs_as_it_is(kg, course):
    printed = kg("ask", "How does Limit relate to Graphing?", "-d", course, "--explain").stdout
    results = kg("cypher", "--json", stdin=printed.partition("\n")[2]).lines
    assert {row["node"]["name"] for row in results[0]["rows"]} == {"Limit", "Graphing", "Function"}


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["ask"], 2, "either a question"),
        (["ask", "--csv", "answers.csv"], 2, "writes one answer"),
        (["ask", "What is Limit?"], 2, "course, decoy"),
        (["ask", "What is Limit?", "-d", "coarse"], 1, "Did you mean course"),
        (["ask", "What is Limit?", "-d", "course", "--retriever", "magic"], 2, "auto, ckg"),
        (["bench"], 2, "Several domains"),
        (["bench", "-d", "course", "--suite", "other"], 2, "no suite"),
        (["bench", "-d", "films", "--suite", "ckg"], 2, "not a learning graph"),
        (["load-domain", "absent.csv"], 1, "does not exist"),
        (["cypher", "RETURN"], 1, "Invalid input"),
        (["cypher", "CREATE (:X)"], 1, "--write"),
        (["report", "absent"], 1, "no run"),
    ],
)
def test_failures_have_their_exit_code_and_leave_stdout_empty(
    kg, course, films, arguments, code, message
):
    result = kg(*arguments, "--json", code=code)
    assert message in result.stderr
    assert result.stdout == ""


def test_tables_show_markup_and_control_codes_as_text(kg):
    shown = kg("cypher", "RETURN $x AS x, 0.0 / 0.0 AS y", "-p", 'x="[red]a\\u001b[2J"').stdout
    assert "[red]a\N{REPLACEMENT CHARACTER}[2J" in shown


def test_server_status_shows_the_password_only_when_asked(kb, kg):
    password = kb.server.start().password
    assert kg("server", "status", "--json").json.keys() == {"running", "uri", "username", "pid"}
    assert kg("server", "status", "--show-password", "--json").json["password"] == password
    assert "Started." in kg("server", "logs").stdout


def test_the_console_runs_statements_survives_errors_and_keeps_history(kb, home, capsys):
    results = []
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text("RETURN\r';' AS a;\rnonsense;\rRETURN 2 AS b\r\r:exit\r")
        console.interact(kb, lambda statement: results.extend(kb.cypher(statement)), write=False)
    assert results == [{"a": ";"}, {"b": 2}]
    assert "Invalid input" in capsys.readouterr().out
    assert "RETURN 2 AS b" in (home / "cypher_history").read_text()


@pytest.mark.parametrize(
    ("typed", "completion"),
    [
        ("MATCH (n:Fea", "`Feature Film`"),
        ("MATCH ()-[:ACT", "ACTED_IN"),
        ("RETURN n.relea", "released"),
    ],
)
def test_the_console_completes_from_the_database(kb, films, typed, completion):
    found = console.CypherCompleter(kb).get_completions(Document(typed), None)
    assert [each.text for each in found] == [completion]
