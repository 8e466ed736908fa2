"""Loads from a real PostgreSQL, which is started here and listens on loopback only."""

import os
import shutil
import socket
import subprocess
import tempfile
import traceback
from datetime import UTC, date, datetime
from pathlib import Path

import psycopg
import pytest

from kgplatform import KgError
from tests.formats.relational.support import edges, nodes, sound, warnings
from tests.support import ROOT, content, stored

pytestmark = pytest.mark.system

PASSWORD = "s3cret-word"
SCHEMA = """
CREATE TYPE mood AS ENUM ('glad');
CREATE TABLE people (id uuid PRIMARY KEY, name char(6), boss uuid REFERENCES people, mood mood,
    pay numeric(8, 2), huge numeric, photo bytea, tags text[], grid int[], extra jsonb, born date,
    until date, seen timestamptz, leave interval, ratio float8, active bool, "50% :off" int);
INSERT INTO people VALUES ('00000000-0000-0000-0000-000000000001', 'Ann', NULL, 'glad', 10.50,
    123456789012345678901234567890, '\\x00ff', '{a,b}', '{1,NULL}', '{"a": 1.10}', '1990-02-03',
    'infinity', '2024-01-01 12:00+02', '1 month', 'NaN', true, 1);
INSERT INTO people (id, name, boss, until) VALUES ('00000000-0000-0000-0000-000000000002', 'Bob',
    '00000000-0000-0000-0000-000000000001', '2030-01-01');
CREATE TABLE "Shifts" (day int, slot int, PRIMARY KEY (day, slot)) PARTITION BY RANGE (day);
CREATE TABLE early PARTITION OF "Shifts" FOR VALUES FROM (0) TO (9);
CREATE TABLE works (who uuid REFERENCES people, day int, slot int, hours real,
    FOREIGN KEY (day, slot) REFERENCES "Shifts");
INSERT INTO "Shifts" VALUES (1, 1), (1, 2);
INSERT INTO works VALUES ('00000000-0000-0000-0000-000000000002', 1, 2, 7.5);
CREATE SCHEMA archive;
CREATE TABLE archive.events AS SELECT generate_series(1, 12000) AS id;
CREATE USER guest PASSWORD 's3cret-word';
GRANT SELECT ON people, "Shifts" TO guest;
"""
ANN, BOB = (f"people:00000000-0000-0000-0000-00000000000{n}" for n in (1, 2))


@pytest.fixture(scope="module")
def host():
    subprocess.run([ROOT / "scripts" / "ensure_postgres.sh"], check=True)
    debian = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not (initdb := shutil.which("initdb") or debian):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        Path(folder, "password").write_text(PASSWORD)
        for path in (folder, Path(folder, "password")) if user else ():
            shutil.chown(path, user)

        def run(tool, *arguments):
            command = [Path(initdb).resolve().with_name(tool), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run(
            "initdb", "-Uann", "--pwfile=password", "-Ascram-sha-256", "-EUTF8", "--no-locale", "-N"
        )
        run("pg_ctl", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F", "start")
        try:
            server = f"postgresql://ann:{PASSWORD}@127.0.0.1:{port}"
            with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
                connection.execute("CREATE DATABASE rota")
            with psycopg.connect(f"{server}/rota") as connection:
                connection.execute(SCHEMA)
            yield f"127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def test_its_keys_and_types_arrive_whole(host):
    parsed = sound(f"postgresql://ann:{PASSWORD}@{host}/rota")
    assert edges(parsed) == [(BOB, "HAS_BOSS", ANN), (BOB, "WORKS", "Shifts:1|2")]
    assert len(nodes(parsed)) == 4
    assert nodes(parsed)[ANN] == {
        "person_id": ANN[7:],
        "person_name": "Ann",
        "mood": "glad",
        "pay": 10.5,
        "huge": "123456789012345678901234567890",
        "photo": "0x00ff",
        "tags": ["a", "b"],
        "grid": "[1, null]",
        "extra": '{"a": 1.10}',
        "born": date(1990, 2, 3),
        "until_text": "infinity",
        "seen": datetime(2024, 1, 1, 10, tzinfo=UTC),
        "leave": "1 mon",
        "ratio_text": "nan",
        "active": True,
        "50% :off": 1,
    }
    assert "?options=-csearch_path=archive" in warnings(parsed)


def test_another_schema_is_read_in_batches(host):
    url = f"postgresql://ann:{PASSWORD}@{host}/rota?options=-csearch_path=archive"
    assert len(sound(url).graph.nodes) == 12_000


@pytest.mark.parametrize("form", ["ann:{}@{}/rota", "ann@{1}/rota?password={0}"])
def test_the_password_is_neither_stored_nor_printed(kb, kg, host, form, request):
    url = f"postgresql://{form.format(PASSWORD, host)}"
    request.addfinalizer(lambda: kb.drop("rota"))
    outputs = [kg("load-domain", url, "--no-embeddings"), kg("validate", url), kg("show", "rota")]
    outputs.append(kg("diff", url, "--name-key", "mood", "--exit-code", code=1))
    record = kb.cypher("MATCH (d:KgDomain {name: 'rota'}) RETURN d")
    assert PASSWORD not in f"{[each.output for each in outputs]}{list(record)}"
    assert kb.show("rota")["sources"] == [f"postgresql://ann@{host}/rota"]
    assert stored(kb, "rota") == content(sound(url).graph)
    assert kb.load_domain(url, embeddings=False)[0].changes == 0


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ("ann:{}x@{}/rota", "authentication failed"),
        ("ann:{}@{}/absent", "does not exist"),
        ("ann@{1}/rota?pasword={0}", "invalid connection option"),
        ("guest:{}@{}/rota", "cannot read the table 'works'"),
    ],
)
def test_a_failure_does_not_show_the_password(kb, kg, host, form, message):
    url = f"postgresql://{form.format(PASSWORD, host)}"
    with pytest.raises(KgError, match=message) as caught:
        kb.load_domain(url)
    assert PASSWORD not in "".join(traceback.format_exception(caught.value))
    assert PASSWORD not in kg("validate", url, code=1).output


def test_a_table_that_is_skipped_is_not_read(host, tmp_path):
    (file := tmp_path / "m.toml").write_text("[tables.works]\nskip = true")
    assert len(sound(f"postgresql://guest:{PASSWORD}@{host}/rota", mapping=file).graph.nodes) == 4
