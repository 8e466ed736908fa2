"""Small graphs, and helpers that several test modules use."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import neo4j

from kgplatform.core.graph import fingerprint
from kgplatform.formats.sources import find_sources

ROOT = Path(__file__).resolve().parent.parent
HEADER = "ConceptID,ConceptLabel,Dependencies,TaxonomyID\n"

COURSE = {
    "learning-graph.csv": HEADER
    + """\
1,Function,,FOUND
2,Set Theory,,FOUND
3,Domain and Range,1|2,FOUND
4,Graphing,1,FOUND
5,Limit,1|4,LIMIT
6,Approach to Infinity,5,LIMIT
7,L'Hôpital's Rule,6|10,DERIV
8,Continuity,3|5,LIMIT
9,Slope,4,DERIV
10,Derivative,5|9,DERIV
11,Chain Rule,3|10,DERIV
12,Review,8,LIMIT
13,Review,11,DERIV
14,Input/Output,1,FOUND
""",
    "taxonomy-names.json": '{"FOUND": "Foundations", "LIMIT": "Limits", "DERIV": "Derivatives"}',
}
DECOY = {
    "learning-graph.csv": HEADER
    + "".join(
        f"{row.split(',')[0]},{row.split(',')[1]},{number + 1 if number < 14 else ''},DERIV\n"
        for number, row in enumerate(COURSE["learning-graph.csv"].splitlines()[1:], start=1)
    )
}
FILMS = {
    "nodes.csv": """\
id,name,kind,born,released
ada,Ada Stone,Person,1950,
bo,Bo Reed,Person,1970,
cy,Cy Vale,Person,1990,
di,Di Moss,Person,,
f1,North Wind,Feature Film,,1995
f2,Salt Road,Feature Film,,2005
f3,Last Tide,Feature Film,,2015
""",
    "edges.csv": """\
source,type,target,rating
ada,ACTED_IN,f1,
ada,ACTED_IN,f2,
ada,DIRECTED,f2,
bo,ACTED_IN,f2,
bo,ACTED_IN,f3,
cy,DIRECTED,f3,
di,reviewed it,f1,40
di,reviewed it,f3,90
di,FOLLOWS,cy,
cy,FOLLOWS,bo,
""",
}


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(**sheets):
    import pandas as pd  # It is slow to import, and few tests need it.

    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return buffer.getvalue()


def read(path):
    (source,) = find_sources([path])
    return source.read()


def content(graph):
    """Returns a graph as values that are equal in any order, but only if the types agree."""
    return (
        sorted((*identity, fingerprint(properties)) for *identity, properties in graph.nodes),
        sorted((*identity, fingerprint(properties)) for *identity, properties in graph.edges),
    )


def clean(path):
    parsed = read(path)
    assert parsed.errors == []
    return content(parsed.graph)


def errors(path):
    return [(problem.line, problem.message) for problem in read(path).errors]


def stored(kb, domain):
    return content(kb._catalog.read(domain, lambda each: each.graph()))


def chain(length, name="Step"):
    return HEADER + "".join(f"{i},{name} {i},{i - 1 or ''},A\n" for i in range(1, length + 1))


def start_kg(*arguments, **variables):
    command = [sys.executable, "-m", "kgplatform", *map(str, arguments)]
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, env=environment, stdout=pipe, stderr=pipe, text=True)


def official_driver(kb):
    status = kb.server.start()
    return neo4j.GraphDatabase.driver(status.uri, auth=(status.username, status.password))
