"""Files of the default embedding model, from the Hugging Face cache or the hub."""

import logging
import warnings
from pathlib import Path

from kgplatform.core.errors import ModelError

log = logging.getLogger(__name__)
# In a notebook without widgets, importing the hub's client would print this.
warnings.filterwarnings("ignore", "IProgress not found")

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"


def is_cached(filename: str) -> bool:
    return _cached(filename) is not None


def model_file(filename: str) -> Path:
    import huggingface_hub as hub

    # Looking in the cache first keeps every later run off the network.
    if cached := _cached(filename):
        return cached
    log.info("Downloading %s of %s (once)", filename, _REPOSITORY)
    try:
        return Path(hub.hf_hub_download(_REPOSITORY, filename, revision=_REVISION))
    except Exception as error:  # Its errors come from several HTTP libraries, with no common root.
        raise ModelError(
            f"Could not download {filename} of {_REPOSITORY} from huggingface.co: {error} "
            "Try again when online, or load with --no-embeddings."
        ) from error


def _cached(filename: str) -> Path | None:
    import huggingface_hub as hub

    path = hub.try_to_load_from_cache(_REPOSITORY, filename, revision=_REVISION)
    return Path(path) if isinstance(path, str) else None
