import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kgplatform.core.errors import ServerError
from kgplatform.runtime.jars import Jar, fetch
from tests.support import write_files

CONTENT = b"the real jar"
JAR = Jar("org.example", "thing", "1.0", "", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def mirror(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def serve(content):
            write_files(tmp_path / "mirror/org/example/thing/1.0", {JAR.filename: content})
            return f"http://127.0.0.1:{server.server_port}"

        yield serve
        server.shutdown()


def test_a_jar_that_fails_its_hash_is_not_kept_and_the_next_try_works(mirror, tmp_path):
    with pytest.raises(ServerError, match=r"thing-1\.0\.jar.*SHA-256"):
        fetch([JAR], tmp_path / "cache", mirror(b"something else"))
    assert list((tmp_path / "cache").rglob("*.jar")) == []
    (path,) = fetch([JAR], tmp_path / "cache", mirror(CONTENT))
    assert path.read_bytes() == CONTENT


def test_a_damaged_jar_is_fetched_again_and_a_whole_one_is_not(mirror, tmp_path):
    write_files(tmp_path / "cache", {JAR.filename: b"the real ja!"})
    assert fetch([JAR], tmp_path / "cache", mirror(CONTENT))[0].read_bytes() == CONTENT
    assert fetch([JAR], tmp_path / "cache", mirror(b"gone"))[0].read_bytes() == CONTENT


def test_a_download_that_breaks_off_is_explained_and_the_next_try_works(
    mirror, tmp_path, monkeypatch
):
    write_files(tmp_path / "cache" / "partial-killed", {JAR.filename: CONTENT[:3]})
    with monkeypatch.context() as patch:
        patch.setattr(SimpleHTTPRequestHandler, "copyfile", lambda _, __, out: out.write(b"the"))
        with pytest.raises(ServerError, match=r"broke halfway\. Run the command again"):
            fetch([JAR], tmp_path / "cache", mirror(CONTENT))
    assert [each.name for each in (tmp_path / "cache").iterdir()] in ([], ["download.lock"])
    assert fetch([JAR], tmp_path / "cache", mirror(CONTENT))[0].read_bytes() == CONTENT


def test_jars_that_cannot_fit_are_not_fetched(mirror, tmp_path):
    with pytest.raises(ServerError, match=r"disk that holds .*cache is full"):
        fetch([replace(JAR, size=10**18)], tmp_path / "cache", mirror(CONTENT))
