"""The program that serves one model on loopback, until nobody has used it for a while.

Its argument is the folder that `ModelServer` prepared. It imports nothing of kgplatform.
"""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

_POLL_SECONDS = 1


def serve(folder: Path) -> None:
    import xllamacpp

    wanted = json.loads((folder / "settings.json").read_bytes())
    parameters = _configured(xllamacpp.CommonParams(), wanted)
    # On a processor, it reads and writes a third more slowly after a long prompt.
    parameters.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    server = xllamacpp.Server(parameters)
    (folder / "address.draft").write_text(server.listening_address)
    (folder / "address.draft").replace(folder / "address")
    with suppress(OSError):  # Its home has been deleted.
        while True:
            time.sleep(_POLL_SECONDS)
            if time.time() - (folder / "used").stat().st_mtime > wanted["idle_seconds"]:
                # A client holds the lock for as long as it waits for a reply.
                with suppress(Timeout), FileLock(folder / "turn.lock", timeout=0):
                    (folder / "address").unlink()
                    os._exit(0)
    os._exit(0)


def _configured(parameters: Any, wanted: dict[str, Any]) -> Any:
    parameters.model.path = wanted["path"]
    parameters.hostnames, parameters.port = ["127.0.0.1"], 0
    parameters.api_keys = [wanted["key"]]
    parameters.ui, parameters.endpoint_slots, parameters.offline = False, False, True
    parameters.n_ctx, parameters.n_parallel = wanted["context"], 1
    parameters.ctx_shift = False  # It would drop the start of a long prompt in silence.
    parameters.cache_ram_mib = 512  # Earlier prompts are kept, by default up to 8 GB.
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = wanted["threads"]
    parameters.use_jinja, parameters.chat_template = True, wanted["template"]
    return parameters


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
