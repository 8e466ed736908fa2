import socket
from types import SimpleNamespace

import pytest


@pytest.fixture
def doctor(kg):
    def run(code=0):
        result = kg("doctor", "--json", code=code).json
        assert result["ok"] == (code == 0)
        return {row["check"]: f"{row['status']}: {row['detail']}" for row in result["checks"]}

    return run


@pytest.fixture
def new_machine(tmp_path, monkeypatch):
    monkeypatch.delenv("NEO4J_URI", raising=False)
    monkeypatch.setenv("KG_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("KG_CACHE", str(tmp_path / "cache"))


def test_a_working_set_up(kb, kg, course, doctor):
    checks = doctor()
    assert checks["server"].startswith("ok: Neo4j/")
    assert f"{len(kb.domains())} domain" in checks["server"]
    assert checks["embedder"].startswith("ok")
    assert kb.server.start().password not in kg("doctor").output


def test_a_new_machine_hears_what_will_be_fetched_and_is_left_alone(new_machine, doctor, tmp_path):
    checks = doctor()
    assert checks["jars"].startswith("warning")
    assert checks["java"].startswith("ok: openjdk 21")
    assert "Not running" in checks["server"]
    assert list(tmp_path.iterdir()) == []


def test_every_fault_is_listed_with_its_fix(new_machine, doctor, monkeypatch):
    monkeypatch.setenv("KG_SERVER_HEAP", "lots")
    monkeypatch.setenv("KG_MODEL", "anthropic:some-model")
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1000))
    checks = doctor(code=1)
    assert "such as 512m" in checks["java"]
    assert "ANTHROPIC_API_KEY" in checks["model"]
    assert "is full" in checks["home"]


def test_a_server_of_ones_own_that_is_down(doctor, monkeypatch):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{ours.getsockname()[1]}")
        checks = doctor(code=1)
    assert checks["server"].startswith("failed: Cannot reach")
    assert "jars" not in checks


def test_the_model_is_not_called(new_machine, doctor, model):
    assert doctor()["model"].startswith("ok")
    assert not model.requests


def test_a_folder_named_as_the_default_embedder_is_not_taken_for_it(
    new_machine, doctor, monkeypatch
):
    monkeypatch.setenv("KG_EMBEDDER", "./all-MiniLM-L6-v2")
    monkeypatch.setattr("kgplatform.integrations.doctor.find_spec", lambda name: name == "docling")
    checks = doctor(code=1)
    assert "needs the 'sentence-transformers' extra" in checks["embedder"]
    assert checks["extras"] == "ok: docling"
