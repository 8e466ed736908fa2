"""Times each piece of work and what it is held against, in one run, on a throwaway server."""

import argparse
from pathlib import Path

from benchmarks.speed import growth, loads, questions, waits
from benchmarks.speed.rig import throwaway

PARTS = {
    part.__name__: part
    for part in (
        *(waits.first_use, waits.process, loads.domains, questions.asking, growth.reload),
        *(growth.scale, questions.vectors, loads.hetionet, loads.hetionet_rounds),
    )
}

parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
parser.add_argument("data", type=Path, help="the folder with ckg/, hetionet/ and questions/")
parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
parser.add_argument("--peer-python", help="the Python of an environment with neo4j-graphrag")
parser.add_argument("--apoc", type=Path, help="APOC's jar, which neo4j-graphrag's writer needs")
parser.add_argument("--earlier", type=Path, help="the source of an earlier release, for first_use")
arguments = parser.parse_args()

print("| Work | Against | Ours | Theirs | Ratio |\n|---|---|--:|--:|--:|")
with throwaway(arguments.data, arguments.peer_python, arguments.apoc, arguments.earlier) as rig:
    for name in arguments.only:
        PARTS[name](rig)
