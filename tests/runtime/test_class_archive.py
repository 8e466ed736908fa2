import gzip
import zipfile

import psutil
import pytest

from kgplatform import KnowledgeBase
from kgplatform.runtime import class_archive, processes
from kgplatform.runtime.class_archive import ClassArchive, await_build
from tests.support import zipped


@pytest.fixture
def jars(tmp_path, monkeypatch):
    """A signed jar and a plain one, with a short list of classes so that a build is quick."""
    (names := tmp_path / "classes.txt.gz").write_bytes(gzip.compress(b"java/lang/Object\n"))
    monkeypatch.setattr(class_archive, "CLASS_LIST", names)
    (signed := tmp_path / "signed.jar").write_bytes(zipped({"META-INF/A.SF": "", "a.txt": "a"}))
    (plain := tmp_path / "plain.jar").write_bytes(zipped({"b.txt": "b"}))
    return [signed, plain]


def test_it_is_used_once_built_and_not_after_a_jar_or_its_copy_changes(jars, tmp_path):
    def archive():
        return ClassArchive(tmp_path / "cache", jars)

    assert (archive().java_options(), archive().classpath()) == ([], jars)
    archive().build()
    copy, plain = archive().classpath()
    assert archive().java_options()
    assert (zipfile.ZipFile(copy).namelist(), plain) == (["a.txt"], jars[1])

    copy.write_bytes(b"damaged")
    assert (archive().java_options(), archive().classpath()) == ([], jars)
    jars[1].write_bytes(zipped({"b.txt": "another release"}))
    archive().build()
    assert archive().java_options()
    assert len(list((tmp_path / "cache").rglob("*.jsa"))) == 1


def test_a_build_that_fails_is_not_tried_at_every_start(jars, tmp_path, monkeypatch):
    class_archive.CLASS_LIST.write_bytes(gzip.compress(b"x" * 5_000))
    ClassArchive(tmp_path, jars).build()
    monkeypatch.setattr(processes, "detach", lambda *_: pytest.fail("It was tried again"))
    ClassArchive(tmp_path, jars).build_in_background()
    assert ClassArchive(tmp_path, jars).java_options() == []


@pytest.mark.system
@pytest.mark.skipif(not psutil.LINUX, reason="It reads the server's memory maps")
def test_a_later_start_maps_the_archive(kb, tmp_path):
    kb.server.start()
    cache = kb._settings.cache
    await_build(cache)
    ClassArchive(cache, kb.server.classpath()).build()
    await_build(cache)
    with KnowledgeBase(tmp_path) as other:
        try:
            mapped = psutil.Process(other.server.start().pid).memory_maps()
            assert any(each.path.endswith(".jsa") for each in mapped)
        finally:
            other.server.stop()
