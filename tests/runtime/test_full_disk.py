"""A disk that really fills. Mounting one takes root, so elsewhere these tests are skipped."""

import shutil
import subprocess

import pytest
from neo4j.exceptions import DatabaseError

from kgplatform import KgError, KnowledgeBase
from tests.support import chain, official_driver, write_files

pytestmark = pytest.mark.long


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=100m", "tmpfs", folder]).returncode:
        pytest.skip("cannot mount a small disk")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def cramped(disk, tmp_path):
    write_files(tmp_path, {"small.csv": chain(3), "large.csv": chain(1000)})
    with KnowledgeBase(disk / "home") as kb:
        try:
            kb.load_domain(tmp_path / "small.csv", embeddings=False)
            yield kb
        finally:
            kb.server.stop()


def fill(disk, leaving):
    (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - leaving))
    return disk / "filler"


def assert_usable(kb, tmp_path):
    assert [row["name"] for row in kb.domains()] == ["small"]
    assert kb.ask("What depends on Step 2?").items == ["Step 3"]
    assert kb.load_domain(tmp_path / "large.csv", embeddings=False)[0].nodes == 1000


def test_a_load_that_fills_the_disk(cramped, disk, tmp_path):
    filler = fill(disk, leaving=100_000)
    for _ in range(2):
        with pytest.raises(KgError, match=r"disk that holds .* is full"):
            cramped.load_domain(tmp_path / "large.csv", embeddings=False)
    filler.unlink()
    assert_usable(cramped, tmp_path)


def test_a_stop_after_another_client_filled_the_disk(cramped, disk, tmp_path, caplog):
    filler = fill(disk, leaving=100_000)
    with official_driver(cramped) as driver, pytest.raises(DatabaseError):
        driver.execute_query("UNWIND range(1, 10000) AS n CREATE (:Theirs {n: n})")
    filler.unlink()
    cramped.server.stop()
    assert_usable(cramped, tmp_path)
    assert "transaction log is damaged" not in caplog.text


def test_a_torn_log_is_cut_back(cramped, tmp_path, caplog):
    cramped.server.abandon()
    with (cramped.server.data / "transactions/neo4j/neostore.transaction.db.0").open("ab") as log:
        log.write(b"not a transaction" * 100)
    assert_usable(cramped, tmp_path)
    assert "transaction log is damaged" in caplog.text


def test_a_backup_that_does_not_fit_leaves_no_file(kb, course, disk):
    filler = fill(disk, leaving=4096)
    with pytest.raises(KgError, match="is full"):
        kb.backup(disk / "kg.dump")
    assert list(disk.iterdir()) == [filler]
    assert kb.find("Limit", course)
