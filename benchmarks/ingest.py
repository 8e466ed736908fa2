"""Times an ingest as a whole process, against another checkout's, each on a running server.

Usage: python -m benchmarks.ingest OTHER_CHECKOUT FOLDER...
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
_WARM_UP = ROOT / "benchmarks" / "tides" / "chapters"


def seconds(checkout: Path, folders: list[Path]) -> list[float]:
    with tempfile.TemporaryDirectory() as home:

        def kg(*arguments: object) -> float:
            started, command = time.perf_counter(), [sys.executable, "-m", "kgplatform"]
            environment = os.environ | {"KG_HOME": home}
            command += map(str, arguments)
            subprocess.run(command, cwd=checkout, env=environment, check=True, capture_output=True)
            return time.perf_counter() - started

        try:
            kg("ingest", _WARM_UP, "-d", "warm-up")
            return [kg("ingest", each.resolve(), "-d", f"d{n}") for n, each in enumerate(folders)]
        finally:
            kg("server", "stop")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    arguments = parser.parse_args()
    ours, theirs = (seconds(each, arguments.folders) for each in (ROOT, arguments.other))
    for folder, own, other in zip(arguments.folders, ours, theirs, strict=True):
        print(f"| {folder} | {own:.1f} s | {other:.1f} s | {own / other:.2f} |")


if __name__ == "__main__":
    main()
