"""However a file is damaged, its reader gives a result or an `InputError`."""

import copy
import gzip
import io
import json
import random
import zipfile
from contextlib import suppress

import docx
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kgplatform.author.course.description import Description
from kgplatform.author.trials.records import Trial
from kgplatform.author.trials.saved import read_studies
from kgplatform.bench.question_files import read_cases
from kgplatform.core.errors import InputError
from kgplatform.documents.ontology import read_ontology
from kgplatform.documents.readers import read_sections
from kgplatform.files.vocabulary import read_vocabulary
from kgplatform.formats.validation import validate
from kgplatform.teach.mastered_file import read_mastered
from tests.documents.pdfs import pdf
from tests.files.test_vocabulary_file import VOCABULARY
from tests.support import COURSE, FILMS, read, write_files, zipped

SNIPPETS = [
    *",;|\t\n\r\"'[]{}<>&#*`=:\\-.0 \0é²٣\ufeff\u2028",
    *(
        "",
        "None",
        "1e999",
        "9" * 5000,
        "\\ud800",
        "```",
        "<!--",
        ":int",
        ":ID(",
        ":date[]",
        "sep=;",
    ),
]
VALUES = [
    *(None, True, 0, -1, 2.5, 10**30, float("nan"), float("inf"), "", " ", "x", "²", "9" * 5000),
    *([], [None], [[]], [1, "a"], [["a", "b", "c"]], [{}], {}, {"": {}}, {"nodes": 1}),
]


def mastered(path):
    return [each.passed({name: name for name in each.names}) for each in read_mastered(path, 70)]


def graph(path):
    parsed = read(path)
    validate(parsed)
    assert parsed.errors or parsed.graph.nodes
    assert {*parsed.graph.edges.sources, *parsed.graph.edges.targets} <= {*parsed.graph.nodes.ids}
    repr(parsed.graph).encode()


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def word():
    document = docx.Document()
    document.add_heading("Prices", 1)
    document.add_table(1, 2).rows[0].cells[0].text = "Tea"
    document.add_paragraph("In euros.")
    archive = zipfile.ZipFile(io.BytesIO(saved(document.save)))
    return zipped({name: archive.read(name) for name in ("_rels/.rels", "word/document.xml")})


TABLE = COURSE["learning-graph.csv"]
FRAME = pd.read_csv(io.StringIO(TABLE))
CASE = {"domain": "d", "question": "Why?", "expect": ["A"], "hop_depth": 1, "names": {"1": "A"}}
GRAPHRAG = {
    "entities": [
        {"id": "e", "title": "A", "type": "T", "text_unit_ids": ["t"], "description": "d"}
    ],
    "relationships": [{"source": "A", "target": "B", "weight": 1.0, "text_unit_ids": ["t"]}],
    "text_units": [{"id": "t", "text": "Words.", "document_ids": ["d"]}],
    "documents": [{"id": "d", "title": "a.txt"}],
    "communities": [{"community": 0, "entity_ids": ["e"]}],
    "community_reports": [{"community": 0, "level": 0, "parent": -1, "title": "T", "summary": "S"}],
}
SAMPLES = {
    "course.csv": (graph, TABLE),
    "course.csv.gz": (graph, gzip.compress(TABLE.encode(), mtime=0)),
    "course.xlsx": (graph, saved(FRAME.to_excel)),
    "course.parquet": (graph, FRAME.to_parquet()),
    "nodes.csv": (graph, "id:ID(P),name,:LABEL,a:int[],b:date,c\n1,A,P;Q,1;2,2020-01-31,1.5\n2,B"),
    "edges.csv": (graph, FILMS["edges.csv"]),
    "course.json": (
        graph,
        {
            "metadata": {"title": "T"},
            "groups": {"A": {"classifierName": "All"}},
            "nodes": [{"id": i, "label": f"C{i}", "group": "A", "requires": []} for i in (1, 2)],
            "edges": [{"from": 2, "to": 1, "properties": {"x": 1}}],
        },
    ),
    "typed.json": (
        graph,
        {
            "nodes": [{"id": "a", "name": "A", "type": "T", "more": {"list": [1, 2]}}],
            "links": [{"source": "a", "relation": "R", "target": "a"}],
        },
    ),
    "graph.graphml": (
        graph,
        '<graphml><key id="k" attr.name="n" attr.type="int"><default>1</default></key><graph>'
        '<node id="a"><data key="k">2</data></node><edge source="a" target="a"/></graph></graphml>',
    ),
    "apoc.json": (
        graph,
        [
            {"type": "node", "id": "0", "labels": ["A"], "properties": {"name": "a"}},
            {"type": "relationship", "label": "R", "start": {"id": "0"}, "end": {"id": "1"}},
        ],
    ),
    "lines.jsonl": (graph, '{"type": "node", "name": "a"}\n{"from": "a", "to": "a"}'),
    "owl.ttl": (
        graph,
        '@prefix : <http://www.w3.org/2002/07/owl#> . <a> <name> "A"@en, 1.5 ; a <B> ;\n'
        ":equivalentClass [ :intersectionOf (<b> [ :onProperty <p> ; :hasValue <c> ]) ] .",
    ),
    "linked.jsonld": (
        graph,
        {"@context": {"p": "urn:p"}, "@id": "a", "@type": "B", "p": [{"@list": [1, {"@id": "a"}]}]},
    ),
    "cases.json": (read_cases, [CASE | {"tied": [{"nodes": ["1"]}], "cypher": [{"query": "q"}]}]),
    "cases.jsonl": (read_cases, f"{json.dumps(CASE)}\n" * 2),
    "cases.csv": (read_cases, "domain,question,expect,hop_depth\nd,Why?,['A'],1\nd,How?,2,\n"),
    "mastered.csv": (mastered, "Concept,Done\nLimit,x\nSlope,\n"),
    "mastered.md": (mastered, "# Week\n- [x] **Limit**: Why.\n- [ ] Slope\n"),
    "vocabulary.toml": (read_vocabulary, VOCABULARY),
    "ontology.json": (read_ontology, {"types": ["A"], "relations": [{"name": "R", "source": "A"}]}),
    "description.md": (Description.read, "---\ntitle: T\n---\n# Course\n**Audience:** All\nA\n==="),
    "studies.json": (
        lambda path: list(map(Trial.of, read_studies([path]))),
        {"studies": [{"protocolSection": {"identificationModule": {"nctId": "NCT00000001"}}}]},
    ),
    "glossary.md": (read_sections, "# A {#a}\n<div>[x](a.md)</div>\n\n- **B**: c\n\n| D | e |\n"),
    "page.html": (
        read_sections,
        '<?xml?><meta charset="koi8-r"><main><h1>A</h1><pre>b</pre><dl><dt>c<dd>d<sup>2</sup></dl>',
    ),
    "text.docx": (read_sections, word()),
    "text.pdf": (read_sections, pdf("First page.", "Second page.")),
}


def with_bytes_changed(data, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(data))
        other = chance.randint(0, len(data))
        filling = chance.choice(
            [chance.choice(SNIPPETS).encode()] * 3 + [data[other : other + 20], chance.randbytes(1)]
        )
        data = data[:start] + filling + data[start + chance.choice([0, 1, len(filling), 20]) :]
    return data


def with_a_value_changed(value, chance):
    if not (value and isinstance(value, dict | list)) or chance.random() < 0.1:
        return chance.choice(VALUES)
    key, value = (
        chance.choice(list(value if isinstance(value, dict) else range(len(value)))),
        copy.copy(value),
    )
    value[key] = with_a_value_changed(value[key], chance)
    if chance.random() < 0.1:
        del value[key]
    return value


def damaged(sample, chance):
    if isinstance(sample, dict | list):
        return json.dumps(with_a_value_changed(with_a_value_changed(sample, chance), chance))
    data = sample if isinstance(sample, bytes) else sample.encode()
    if not data.startswith(b"PK") or chance.random() < 0.2:
        return with_bytes_changed(data, chance)
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice([name for name in parts if not name.startswith(("docProps", "xl/theme"))])
    return zipped(parts | {name: with_bytes_changed(parts[name], chance)})


@pytest.mark.parametrize("rounds", [40, pytest.param(1_500, marks=pytest.mark.long)])
@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file(tmp_path, name, rounds):
    (reader, sample), chance = SAMPLES[name], random.Random(name)
    write_files(tmp_path, FILMS if name == "edges.csv" else {})
    for _ in range(rounds):
        write_files(tmp_path, {name: damaged(sample, chance)})
        with suppress(InputError):
            reader(tmp_path / name)


@pytest.mark.parametrize("name", SAMPLES)
def test_the_sample_is_sound_before_it_is_damaged(tmp_path, name):
    reader, sample = SAMPLES[name]
    content = json.dumps(sample) if isinstance(sample, dict | list) else sample
    path = write_files(tmp_path, (FILMS if name == "edges.csv" else {}) | {name: content}) / name
    assert read(path).errors == [] if reader is graph else reader(path)


@pytest.mark.parametrize("value", [7, "x", [7], [["x"]], {"a": 1}, None], ids=repr)
def test_graphrag_tables_with_a_column_of_another_type(tmp_path, value):
    def write(name, row):
        pq.write_table(pa.Table.from_pylist([row]), tmp_path / f"{name}.parquet")

    for name, (row,) in GRAPHRAG.items():
        write(name, row)
    assert read(tmp_path).errors == []
    for name, (row,) in GRAPHRAG.items():
        for column in row:
            write(name, row | {column: value})
            graph(tmp_path)
        write(name, row)
