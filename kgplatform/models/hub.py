"""Files of the small models that need no key, from the Hugging Face cache or the hub."""

import logging
import warnings
from pathlib import Path
from typing import NamedTuple

from kgplatform.core.errors import ModelError

log = logging.getLogger(__name__)
# In a notebook without widgets, importing the hub's client would print this.
warnings.filterwarnings("ignore", "IProgress not found")


class Source(NamedTuple):
    repository: str
    revision: str


EMBEDDER = Source("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")
SPAN_FINDER = Source("deepset/tinyroberta-squad2", "12b287c9df677e28b07f0a023850dba68c997dbf")


def is_cached(filename: str, source: Source = EMBEDDER) -> bool:
    return _cached(filename, source) is not None


def model_file(filename: str, source: Source = EMBEDDER) -> Path:
    import huggingface_hub as hub

    # Looking in the cache first keeps every later run off the network.
    if cached := _cached(filename, source):
        return cached
    log.info("Downloading %s of %s (once)", filename, source.repository)
    try:
        return Path(hub.hf_hub_download(source.repository, filename, revision=source.revision))
    except Exception as error:  # Its errors come from several HTTP libraries, with no common root.
        raise ModelError(
            f"Could not download {filename} of {source.repository} from huggingface.co: {error} "
            "Try again when online. What is loaded with --no-embeddings does without it."
        ) from error


def _cached(filename: str, source: Source) -> Path | None:
    import huggingface_hub as hub

    path = hub.try_to_load_from_cache(source.repository, filename, revision=source.revision)
    return Path(path) if isinstance(path, str) else None
