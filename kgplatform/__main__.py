"""Starts `kg`. Ctrl-C shows no traceback, even while the program is still being imported."""

import sys


def run() -> None:
    try:
        from kgplatform.cli import main

        main(prog_name="kg")
    except KeyboardInterrupt:
        sys.exit("\nAborted.")


if __name__ == "__main__":
    run()
