"""Fetches Neo4j's jars into the user's cache, and checks each against its pinned hash."""

import hashlib
import logging
import shutil
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from kgplatform.core.errors import ServerError
from kgplatform.core.progress import progress
from kgplatform.runtime import disk

log = logging.getLogger(__name__)

_LOCK_FILE = Path(__file__).with_name("jars.lock")
_PARALLEL_DOWNLOADS = 8
_PARTIAL = "partial-"
_SECONDS_OF_SILENCE = 120


@dataclass(frozen=True)
class Jar:
    group: str
    artifact: str
    version: str
    classifier: str
    size: int
    sha256: str

    @property
    def filename(self) -> str:
        return "-".join(filter(None, [self.artifact, self.version, self.classifier])) + ".jar"

    def is_intact(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def pinned_jars(lock_file: Path = _LOCK_FILE) -> list[Jar]:
    jars = []
    for line in lock_file.read_text().splitlines():
        coordinate, size, sha256 = line.split()
        group, artifact, version, classifier = coordinate.split(":")
        jars.append(Jar(group, artifact, version, classifier, int(size), sha256))
    return jars


def fetch(
    jars: Sequence[Jar], folder: Path, mirror: str | None = None, title: str = "Neo4j Community"
) -> list[Path]:
    """Return the jars' paths in `folder`, after downloading any that is missing or damaged."""
    with disk.writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "download.lock"):
            if wanted := missing(jars, folder):
                _download_all(wanted, folder, mirror, title)
    return [folder / jar.filename for jar in jars]


def missing(jars: Sequence[Jar], folder: Path) -> list[Jar]:
    return [jar for jar in jars if not jar.is_intact(folder / jar.filename)]


def _download_all(jars: Sequence[Jar], folder: Path, mirror: str | None, title: str) -> None:
    from tenacity import retry, retry_if_exception_type, stop_after_attempt

    failure = retry_if_exception_type(ServerError)
    download = retry(retry=failure, stop=stop_after_attempt(3), reraise=True)(_download)
    for abandoned in folder.glob(f"{_PARTIAL}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    size = sum(jar.size for jar in jars)
    disk.require_room(folder, size)
    log.info("Downloading %s (%.0f MB, once) to %s", title, size / 1e6, folder)
    with (
        progress(f"Downloading {title}", size) as advance,
        ThreadPoolExecutor(_PARALLEL_DOWNLOADS) as pool,
    ):
        try:
            for jar in pool.map(lambda jar: download(jar, folder, mirror), jars):
                advance(jar.size)
        finally:
            pool.shutdown(cancel_futures=True)


def _download(jar: Jar, folder: Path, mirror: str | None) -> Jar:
    from jgo.maven import MavenContext

    # A jar gets its real name only once it has proved whole.
    with tempfile.TemporaryDirectory(dir=folder, prefix=_PARTIAL) as scratch:
        maven = MavenContext(
            repo_cache=Path(scratch),
            remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
            timeout=_SECONDS_OF_SILENCE,
        )
        release = maven.project(jar.group, jar.artifact).at_version(jar.version)
        try:
            downloaded = release.artifact(classifier=jar.classifier).resolve()
        except (OSError, RuntimeError) as error:
            if disk.is_full(error):
                raise
            raise _failed(jar, _plainly(error)) from error
        if not jar.is_intact(downloaded):
            raise _failed(jar, "it does not match its pinned SHA-256")
        downloaded.replace(folder / jar.filename)
    return jar


def _failed(jar: Jar, reason: str) -> ServerError:
    return ServerError(
        f"Could not download {jar.filename}: {reason}. Run the command again to resume. "
        "Without access to Maven Central, set KG_MAVEN_MIRROR, or set NEO4J_URI to your own server."
    )


def _plainly(error: Exception) -> str:
    """The HTTP library's messages are nests of object addresses."""
    if "IncompleteRead" in repr(error):
        return "the connection broke halfway"
    if isinstance(error, OSError) and error.errno is None:
        return f"the repository could not be reached ({type(error).__name__})"
    return str(error)
