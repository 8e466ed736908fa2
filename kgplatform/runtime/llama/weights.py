"""Finds the GGUF file that a model's name stands for, and fetches it the first time."""

import hashlib
import logging
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import psutil
from filelock import FileLock

from kgplatform.core.errors import MissingExtraError, ModelSetupError
from kgplatform.core.progress import progress
from kgplatform.runtime import disk

log = logging.getLogger(__name__)

BUILT_IN = "local"
DESCRIPTION = "SmolLM3-3B: a 6.2 GB download that is kept as 2.5 GB, and runs in 4 GB of memory"

_REPOSITORY = "HuggingFaceTB/SmolLM3-3B"
_REVISION = "fcdab600285a1a9288ed2b08a38e2499bb9cca79"
_SHARDS = {
    "model-00001-of-00002.safetensors": (
        "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd"
    ),
    "model-00002-of-00002.safetensors": (
        "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43"
    ),
}
_DOWNLOAD_BYTES = 6_170_000_000
_PREPARED_BYTES = 2_470_000_000
_WORKING_BYTES = 1_000_000_000  # The context and llama.cpp's buffers, beside the weights.
_ON_THE_HUB = re.compile(r"(\w[\w.-]*/\w[\w.-]*)/((?:\w[\w.+-]*/)*\w[\w.+-]*\.gguf)", re.IGNORECASE)


@dataclass(frozen=True)
class Weights:
    """`path` is where the file is, or will be. One with no `repository` is the user's own."""

    path: Path
    repository: str | None = None
    filename: str | None = None

    @property
    def is_built_in(self) -> bool:
        return self.repository is not None and self.filename is None

    @property
    def download_folder(self) -> Path:
        """Whole files stay here after a failure, so that the next try need not fetch them."""
        return Path(f"{self.path}.download")

    def require_runnable(self) -> None:
        """Raise if the extra is missing or the file is not a model. Nothing is downloaded."""
        if not all(map(find_spec, ("xllamacpp", "gguf", "openai"))):
            raise MissingExtraError("A local model", "local")
        if self.path.is_file():
            with self.path.open("rb") as file:
                if file.read(4) != b"GGUF":
                    raise ModelSetupError(f"{self.path} is not a GGUF file. {self.remedy}")

    @property
    def remedy(self) -> str:
        """What to do about a damaged file."""
        return "Delete it, and it is fetched again." if self.repository else "Name another."

    def install(self) -> Path:
        """The file, once it is here. Several processes may ask at once."""
        self.require_runnable()
        if self.repository and not self.path.is_file():
            with disk.writing_to(self.path.parent):
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with FileLock(f"{self.path}.lock"):
                    if not self.path.is_file():
                        self._fetch(self.repository)
        return self.path

    def _fetch(self, repository: str) -> None:
        folder = self.download_folder
        if self.filename:
            ready = _fetch_gguf(repository, self.filename, folder)
        else:
            ready = _build_default(folder)
        ready.replace(self.path)
        shutil.rmtree(folder, ignore_errors=True)


def is_local(name: str) -> bool:
    return name.partition(":")[0] == BUILT_IN


def weights_named(name: str, cache: Path) -> Weights:
    """The weights of `local`, `local:PATH` or `local:OWNER/REPO/FILE`."""
    folder, place = cache / "models", name.partition(":")[2]
    if name == BUILT_IN:
        return Weights(folder / f"smollm3-3b-{_REVISION[:8]}-q4-q8.gguf", _REPOSITORY)
    if (path := Path(place).expanduser()).is_file():
        return Weights(path.resolve())
    if on_the_hub := _ON_THE_HUB.fullmatch(place):
        return Weights(folder / place, on_the_hub[1], on_the_hub[2])
    raise ModelSetupError(
        f"There is no file '{place}'. After local: give the path of a GGUF file, "
        "or OWNER/REPO/FILE.gguf on Hugging Face."
    )


def require_memory(file_bytes: int) -> None:
    needed, free = file_bytes + _WORKING_BYTES, psutil.virtual_memory().available
    if free < needed:
        raise ModelSetupError(
            f"The model needs at least {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB "
            "is free. Close other programs, or name a smaller model with local:FILE."
        )


def require_room_for_built_in(folder: Path) -> None:
    require_memory(_PREPARED_BYTES)
    _require_disk(folder, _DOWNLOAD_BYTES + _PREPARED_BYTES)


def _build_default(folder: Path) -> Path:
    from kgplatform.runtime.llama.conversion import convert

    require_room_for_built_in(folder)
    log.info("Fetching the built-in model, once (%s)", DESCRIPTION)
    _download(_REPOSITORY, _REVISION, {"config.json": "", "tokenizer.json": ""} | _SHARDS, folder)
    log.info("Preparing the model, which takes a minute or two")
    convert(folder, list(_SHARDS), folder / "prepared.gguf")
    return folder / "prepared.gguf"


def _fetch_gguf(repository: str, filename: str, folder: Path) -> Path:
    import huggingface_hub as hub

    with _reaching(repository, filename):
        found = hub.get_hf_file_metadata(hub.hf_hub_url(repository, filename))
    size = found.size or 0
    require_memory(size)
    _require_disk(folder, size)
    log.info("Fetching %s of %s, once (%.1f GB)", filename, repository, size / 1e9)
    # The tag of a large file is its SHA-256.
    sha256 = found.etag if found.etag and len(found.etag) == 64 else ""
    _download(repository, found.commit_hash, {filename: sha256}, folder)
    return folder / filename


def _download(repository: str, revision: str | None, files: Mapping[str, str], to: Path) -> None:
    """`files` gives each file's SHA-256, or nothing where its size is check enough."""
    import huggingface_hub as hub

    for name, sha256 in files.items():
        with _reaching(repository, name):
            hub.hf_hub_download(repository, name, revision=revision, local_dir=to)
        with progress(f"Checking {name}"), (to / name).open("rb") as file:
            is_intact = not sha256 or hashlib.file_digest(file, "sha256").hexdigest() == sha256
        if not is_intact:
            (to / name).unlink()
            raise ModelSetupError(
                f"{name} of {repository} arrived damaged, and was deleted. Run the command again."
            )


@contextmanager
def _reaching(repository: str, filename: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Its errors come from several HTTP libraries, with no common root.
        if disk.is_full(error):
            raise
        raise ModelSetupError(
            f"Could not download {filename} of {repository} from Hugging Face: "
            f"{' '.join(str(error).split())[:300]}\nCheck the name and the network, and run the "
            "command again. A GGUF file that you have can be named as local:PATH."
        ) from error


def _require_disk(folder: Path, size: int) -> None:
    here = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    if (free := disk.free_bytes(folder)) < size - here:
        raise ModelSetupError(
            f"Installing the model needs {(size - here) / 1e9:.1f} GB of disk, and {folder.parent} "
            f"has {free / 1e9:.1f} GB free. Make room, or set KG_CACHE to a folder on another disk."
        )
