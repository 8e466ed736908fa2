import subprocess
import sys

import psutil
import pytest

from kgplatform import InputError, KgError, KnowledgeBase
from kgplatform.plan.evidence import Cypher
from kgplatform.store.record import FORMAT_VERSION
from tests.support import COURSE, chain, stored, write_files

pytestmark = pytest.mark.system


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("backups")


@pytest.fixture(scope="module")
def own(folder):
    """A server with the course, which is also in kg.dump."""
    with KnowledgeBase(folder / "home") as kb:
        try:
            kb.load_domain(write_files(folder / "course", COURSE))
            kb.backup(folder / "kg.dump")
            yield kb
        finally:
            kb.server.stop()


@pytest.fixture
def changed(own, folder, monkeypatch):
    """It now has the steps too."""
    monkeypatch.setenv("KG_HOME", str(folder / "home"))
    write_files(folder, {"steps.csv": chain(3)})
    own.load_domain(folder / "steps.csv", embeddings=False)
    return own


def names(kb):
    return [row["name"] for row in kb.domains()]


def test_restore_brings_back_the_graph_and_its_indexes(changed, kg, folder):
    before, password = stored(changed, "course"), changed.server.status().password
    changed.drop("course")
    assert "--yes" in kg("restore", folder / "kg.dump", code=2).stderr
    assert names(changed) == ["steps"]

    restored = kg("restore", folder / "kg.dump", "--yes", "--json").json["domains"]
    assert [row["name"] for row in restored] == names(changed) == ["course"]
    assert stored(changed, "course") == before
    assert changed.search("drawing charts")[0]["name"] == "Graphing"
    assert changed.server.status().password == password
    assert [each.name for each in changed.server.home.glob("*data*")] == ["data"]


def cut(dump):
    return dump[:-20]


def flipped(dump):
    middle = len(dump) // 2
    return dump[:middle] + bytes([dump[middle] ^ 1]) + dump[middle + 1 :]


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda _: b"id,name\n", flipped, pytest.param(cut, marks=pytest.mark.long)],
    ids=["empty", "other", "flipped", "cut"],
)
def test_a_bad_file_changes_nothing(changed, folder, damage):
    process = changed.server.status().pid
    (folder / "bad.dump").write_bytes(damage((folder / "kg.dump").read_bytes()))
    with pytest.raises(InputError, match=r"bad\.dump: is (not a backup|damaged)"):
        changed.restore(folder / "bad.dump")
    assert (names(changed), changed.server.status().pid) == (["course", "steps"], process)


def test_a_file_is_not_replaced_unasked(changed, kg, folder):
    assert "--force" in kg("backup", folder / "kg.dump", code=1).stderr
    assert "is a folder" in kg("backup", folder, code=1).stderr


def test_a_backup_and_a_new_home_are_their_owners_alone(own, folder):
    modes = [(folder / name).stat().st_mode & 0o777 for name in ("kg.dump", "home")]
    assert modes == [0o600, 0o700]


@pytest.mark.parametrize(
    ("command", "last_step"),
    [("backup('out/kg.dump')", "os.fsync"), ("restore('kg.dump')", "_verify")],
    ids=["backup", "restore"],
)
def test_what_a_killed_command_leaves_is_swept(changed, folder, command, last_step):
    script = f"""import os
from kgplatform import KnowledgeBase
from kgplatform.runtime import backups
backups.{last_step} = lambda *_: os._exit(9)
KnowledgeBase().{command}"""

    def leftovers():
        ours = [*changed.server.home.glob("incoming"), *changed.server.home.glob("data-*")]
        return [*folder.glob("out/*"), *ours]

    assert subprocess.run([sys.executable, "-c", script], cwd=folder).returncode == 9
    assert leftovers()
    changed.close()
    assert names(changed) == ["course", "steps"]
    assert leftovers() == []


def test_an_unused_home_has_nothing_to_back_up(tmp_path):
    with pytest.raises(KgError, match="nothing to back up"):
        KnowledgeBase(tmp_path / "home").backup(tmp_path / "kg.dump")
    assert [each.name for each in tmp_path.iterdir()] == ["home"]


@pytest.mark.long
def test_a_backup_in_a_newer_format_is_rolled_back(changed, folder):
    def stamp(version):
        changed._database.write(Cypher(f"MATCH (d:KgDomain) SET d.format_version = {version}"))

    stamp(FORMAT_VERSION + 1)
    changed.backup(folder / "newer.dump")
    stamp(FORMAT_VERSION)
    with pytest.raises(InputError, match=r"Nothing was changed.*Upgrade kgplatform"):
        changed.restore(folder / "newer.dump")
    assert names(changed) == ["course", "steps"]


@pytest.mark.long
def test_a_killed_server_is_backed_up_and_restored_in_a_new_home(changed, kg, tmp_path):
    psutil.Process(changed.server.status().pid).kill()
    assert kg("backup", tmp_path / "kg.dump", "--json").json["bytes"]
    with KnowledgeBase(tmp_path / "new") as new:
        try:
            new.restore(tmp_path / "kg.dump")
            assert names(new) == ["course", "steps"]
        finally:
            new.server.stop()


@pytest.mark.long
def test_a_restore_killed_between_its_renames_leaves_the_old_data(changed):
    changed.server.stop()
    changed.server.data.rename(changed.server.displaced_data)
    assert names(changed) == ["course", "steps"]
