"""A server that kgplatform does not manage, reached as Aura is: routed, encrypted, no APOC."""

import ast
import logging
import re
import subprocess

import pytest

from kgplatform import KgError, KnowledgeBase
from tests.other_servers import standalone, variables
from tests.support import COURSE, write_files

pytestmark = pytest.mark.system

QUESTION = "What are the prerequisites for Limit?"


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    request = "req -x509 -newkey rsa:2048 -nodes -keyout private.key -out public.crt -days 2"
    subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), *subject.split()], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def address(kb, certificates, tmp_path_factory):
    encryption = {
        "server.bolt.tls_level": "OPTIONAL",
        "dbms.ssl.policy.bolt.enabled": "true",
        "dbms.ssl.policy.bolt.base_directory": certificates,
        "dbms.ssl.policy.bolt.client_auth": "NONE",
    }
    folder = tmp_path_factory.mktemp("elsewhere")
    with standalone(kb.server.classpath(), folder / "home", encryption) as started:
        with connect(started) as remote:
            remote.load_domain(write_files(folder / "course", COURSE))
        yield started


def connect(address, scheme="neo4j"):
    uri = address.uri.replace("neo4j", scheme)
    return KnowledgeBase(uri=uri, password=address.password, database=address.database)


def test_the_commands_work_there_and_start_nothing_here(kg, address, monkeypatch, tmp_path):
    for name, value in {**variables(address), "KG_HOME": str(tmp_path / "home")}.items():
        monkeypatch.setenv(name, value)
    assert kg("ask", QUESTION, "--json").json["items"] == ["Function", "Graphing"]
    assert kg("search", "drawing charts", "--json").json["nodes"][0]["name"] == "Graphing"
    assert "library" in kg("cypher", "--write", "CALL db.info() YIELD name RETURN name").stdout
    assert "neo4j-admin" in kg("backup", tmp_path / "kg.dump", code=1).stderr
    assert not (tmp_path / "home" / "server").exists()


def test_questions_go_to_readers_with_the_bookmark_of_the_last_load(address, caplog):
    with caplog.at_level(logging.DEBUG, "neo4j.io"), connect(address) as remote:
        remote.ask(QUESTION)
    runs = [re.fullmatch(r".* C: RUN (.*) (\{.*\})", m, re.DOTALL) for m in caplog.messages]
    _, handshake, *reads = (ast.literal_eval(run[2]) for run in runs if run)
    assert "mode" not in handshake  # It went to the leader, and brought back its bookmark.
    assert reads
    assert {(r["mode"], r["db"], len(r["bookmarks"])) for r in reads} == {("r", "library", 1)}


def test_encryption(address, certificates, monkeypatch):
    with connect(address, "neo4j+s") as remote, pytest.raises(KgError, match="certificate is not"):
        remote.domains()
    with connect(address, "neo4j+ssc") as remote:
        assert remote.ask(QUESTION).items == ["Function", "Graphing"]
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates / "public.crt"))
    with connect(address, "neo4j+s") as remote:
        assert remote.ask(QUESTION).items == ["Function", "Graphing"]
