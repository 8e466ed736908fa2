"""Starts `kg`. Ctrl-C shows no traceback, even while the program is still being imported."""

import gc
import sys


def run() -> None:
    # Imports and loads make many objects and little garbage, so the search for it can be rare.
    gc.set_threshold(100_000)
    try:
        from kgplatform.cli import main

        main(prog_name="kg")
    except KeyboardInterrupt:
        sys.exit("\nAborted.")
    finally:
        gc.freeze()  # Or Python would search them all once more as it exits.


if __name__ == "__main__":
    run()
