"""Kills the client or the server at random moments. What is stored must be whole afterwards."""

import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress

import psutil
import pytest

from kgplatform import KnowledgeBase
from tests.support import HEADER, content, read, stored, write_files

pytestmark = pytest.mark.long

DOMAIN = "victim"
ROUNDS = {"client": 10, "server": 7}
WORKER = """
import sys
from kgplatform import KnowledgeBase
from kgplatform.documents import ingestion
from kgplatform import loading
from kgplatform.models.embedder import embedder_named
from kgplatform.store.write import writer

home, work, folder, writer.MOST_CHANGES_IN_ONE_TRANSACTION = *sys.argv[1:4], int(sys.argv[4])
kb = KnowledgeBase(home)
kb.domains()
if work == "ingest":
    embedder_named("all-MiniLM-L6-v2").embed(["warm"])
print("ready", flush=True)
if work == "ingest":
    kb.ingest(folder, "victim")
else:
    kb.load_domain(folder, name="victim", embeddings=False)
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    home = tmp_path_factory.mktemp("kills")
    with KnowledgeBase(home) as kb:
        yield kb, home
        kb.server.stop()


def version(folder, work, number):
    if work == "ingest":
        text = "".join(f"# Part {part}\nEdition {number} says {part}.\n" for part in range(6))
        return write_files(folder, {f"{name}.md": text for name in range(8)})
    rows = (f"{i},Step {i} of {number},{i // (2 + number % 2) or ''},A\n" for i in range(1, 2_000))
    return write_files(folder, {"learning-graph.csv": HEADER + "".join(rows)})


def editions(kb):
    """For each document, how many whole chunks it has of each edition."""
    query = """MATCH (d:Document {domain: $domain})<-[:PART_OF]-(c) WHERE (c)<-[:WINDOW_OF]-()
        RETURN d.name AS name, collect(toInteger(split(c.text, ' ')[2])) AS editions"""
    return [Counter(row["editions"]) for row in kb.cypher(query, {"domain": DOMAIN})]


def strays(kb):
    query = """MATCH (n) WHERE NOT (n:KgDomain|KgLock) AND n.domain IS NULL
        AND NOT (n)-[:WINDOW_OF]->({domain: $domain}) RETURN count(n) AS count"""
    return kb.cypher(query, {"domain": DOMAIN})[0]["count"]


def exists(kb):
    return DOMAIN in [row["name"] for row in kb.domains()]


@pytest.mark.parametrize("victim", ROUNDS)
@pytest.mark.parametrize("work", ["load", "reload", "ingest"])
def test_a_kill_leaves_the_old_or_the_new_and_the_next_run_cleans_up(own, tmp_path, work, victim):
    (kb, home), chance, outcomes = own, random.Random(f"{work} {victim}"), Counter()

    def start(number):
        """Every second load is staged in a copy, as a large one is."""
        if work == "load" and exists(kb):
            kb.drop(DOMAIN)
        folder = version(tmp_path / "files", work, number)
        command = [sys.executable, "-c", WORKER, home, work, folder, str(10**6 * (number % 2))]
        worker = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        worker.stdout.readline()
        return worker, folder, time.monotonic()

    for number in (0, 1):
        worker, folder, started = start(number)
        assert worker.wait() == 0
    lasts = time.monotonic() - started
    for number in range(2, 2 + ROUNDS[victim]):
        old = stored(kb, DOMAIN)
        worker, folder, _ = start(number)
        time.sleep(chance.uniform(0, lasts))
        with suppress(psutil.NoSuchProcess):
            psutil.Process(worker.pid if victim == "client" else kb.server.status().pid).kill()
        outcomes["interrupted" if worker.wait() else "finished"] += 1
        if work == "ingest":
            found = editions(kb)
            assert len(found) == 8
            assert all(each in ({number - 1: 6}, {number: 6}) for each in found)
            kb.ingest(folder, DOMAIN)
            assert editions(kb) == [{number: 6}] * 8
        else:
            new, now = content(read(folder).graph), stored(kb, DOMAIN) if exists(kb) else None
            assert now in (new, None if work == "load" else old)
            kb.load_domain(folder, name=DOMAIN, embeddings=False)
            assert stored(kb, DOMAIN) == new
        assert strays(kb) == 0
    print(work, victim, dict(outcomes))
    assert outcomes["interrupted"]
    kb.drop(DOMAIN)
