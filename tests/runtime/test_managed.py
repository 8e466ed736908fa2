import json
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from kgplatform import KgError, KnowledgeBase
from tests.support import chain, start_kg


@pytest.fixture
def second(tmp_path):
    with KnowledgeBase(tmp_path / "a höme") as other:
        yield other
        other.server.stop()


@pytest.mark.system
def test_one_server_for_two_commands_and_it_comes_back_when_killed(kb, course, second, tmp_path):
    home = tmp_path / "a höme"
    assert not second.server.status().running
    commands = [start_kg("server", "start", "--json", KG_HOME=home) for _ in range(2)]
    first, again = (json.loads(command.communicate()[0]) for command in commands)
    assert first == again
    assert first["running"]
    assert first["uri"] != kb.server.status().uri
    assert second.domains() == []

    (tmp_path / "steps.csv").write_text(chain(3))
    second.load_domain(tmp_path / "steps.csv", embeddings=False)
    assert second.find("Step 1", "steps")
    psutil.Process(first["pid"]).kill()
    assert second.export("steps", tmp_path / "out")
    assert second.ask("What are the prerequisites for Step 3?").items == ["Step 2"]
    assert second.server.status().pid != first["pid"]

    assert not second.server.stop().running
    assert "Stopped." in second.server.logs()
    assert kb.server.status().running


@pytest.mark.system
def test_bench_on_an_empty_home_loads_the_sample_and_says_so(second, tmp_path):
    command = start_kg("bench", "--limit", 5, "--json", KG_HOME=tmp_path / "a höme")
    output, notices = command.communicate()
    assert json.loads(output)["retrievers"]["auto"]["questions"] == 5
    assert "sample" in notices


def test_it_is_private(kb, home):
    status = kb.server.start()
    process = psutil.Process(status.pid)
    listening = [c.laddr.ip for c in process.net_connections() if c.status == psutil.CONN_LISTEN]
    assert [address.removeprefix("::ffff:") for address in listening] == ["127.0.0.1"]
    assert stat.S_IMODE((home / "server" / "password").stat().st_mode) == 0o600
    assert status.password not in " ".join(process.cmdline()) + kb.server.logs(1000) + repr(status)
    names = ["dbms.usage_report.enabled", "client.allow_telemetry", "server.bolt.telemetry.enabled"]
    query = "SHOW SETTINGS YIELD name, value WHERE name IN $names RETURN value"
    assert kb.cypher(query, {"names": names}, write=True) == [{"value": "false"}] * 3


def test_a_reused_process_id_is_not_taken_for_the_server(second, tmp_path):
    folder = tmp_path / "a höme" / "server"
    folder.mkdir(parents=True)
    (folder / "state.json").write_text(json.dumps({"pid": psutil.Process().pid, "port": 1}))
    assert not second.server.status().running


def test_a_bad_heap_size_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("KG_SERVER_HEAP", "lots")
    with pytest.raises(KgError, match="KG_SERVER_HEAP is 'lots'"):
        KnowledgeBase(tmp_path).server.start()


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_neo4j_uri_replaces_the_managed_server(kb, course, kg, monkeypatch, tmp_path, scheme):
    status = kb.server.start()
    monkeypatch.setenv("KG_HOME", str(tmp_path))
    monkeypatch.setenv("NEO4J_URI", status.uri.replace("bolt", scheme))
    monkeypatch.setenv("NEO4J_PASSWORD", status.password)
    assert kg("ask", "What is Limit?", "-d", course, "--json").json["items"] == ["Limit", "LIMIT"]
    assert not (tmp_path / "server").exists()

    monkeypatch.setenv("NEO4J_DATABASE", "absent")
    assert "NEO4J_DATABASE" in kg("domains", code=1).stderr


def test_a_wrong_password_is_one_message(kb, kg, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", kb.server.start().uri)
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    (message,) = kg("domains", code=1).stderr.splitlines()
    assert "NEO4J_PASSWORD" in message
    assert "not-the-password" not in message
    monkeypatch.delenv("NEO4J_PASSWORD")
    assert "NEO4J_PASSWORD" in kg("domains", code=1).stderr


@pytest.mark.parametrize("listens", [False, True], ids=["closed", "silent"])
def test_an_unreachable_server_is_one_message(kg, monkeypatch, listens):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        monkeypatch.setenv("NEO4J_URI", f"neo4j://127.0.0.1:{ours.getsockname()[1]}")
        (message,) = kg("domains", code=1).stderr.splitlines()
    assert "Cannot reach Neo4j" in message


def test_a_malformed_uri_is_explained(kg, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "localhost")
    assert "neo4j://localhost:7687" in kg("domains", code=1).stderr


def test_threads_share_a_knowledge_base(kb, course):
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: kb.ask("What depends on Slope?", course).items, range(32))
    assert list(answers) == [["Derivative"]] * 32
