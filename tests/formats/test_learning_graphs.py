import gzip
import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplatform import KgError
from kgplatform.formats.sources import find_sources
from tests.support import HEADER, chain, clean, errors, read, write_files

CSV = HEADER + '1,Café,,A\n2,"Sets, Maps",1,A\n3,Proof,1|2,B\n'
FRAME = pd.read_csv(io.StringIO(CSV))


def workbook(frame, edit=lambda book: None):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        frame.to_excel(writer, startrow=2)
        edit(writer.book)
    return buffer.getvalue()


def hide_a_copy(book):
    book.copy_worksheet(book.active).sheet_state = "hidden"


SAME_GRAPH = {
    "bom.csv": CSV.encode("utf-8-sig"),
    "windows.csv": CSV.replace("\n", "\r\n").encode("cp1252"),
    "old-mac.csv": CSV.replace("\n", "\r"),
    "utf16.txt": FRAME.to_csv(sep="\t", index=False).encode("utf-16"),
    "decomposed.csv": CSV.replace("é", "e\u0301"),
    "semicolons.csv": "sep=;\n" + FRAME.to_csv(sep=";", index=False),
    "pandas-index.csv": FRAME.to_csv(),
    "reordered.csv": FRAME[FRAME.columns[::-1]].to_csv(index=False),
    "title.csv": "My course,,,\n\n" + CSV + ",,,\n\n",
    "empty-columns.csv": CSV.replace("\n", ",,\n"),
    "spellings.csv": CSV.replace(HEADER, "id, Concept Name ,Prerequisites,category\n"),
    "no-header.csv": CSV.removeprefix(HEADER),
    "floats.csv": HEADER + '1.0,Café,,A\n2.0,"Sets, Maps",1.0,A\n3.0,Proof,1|2,B\n',
    "none.csv": CSV.replace("Café,,", "Café,None,"),
    "commas.csv": CSV.replace("1|2", '"1, 2"'),
    "list.csv": CSV.replace("1|2", "\"['1', '2']\""),
    "by-name.csv": CSV.replace("1|2", '"café|Sets, Maps"'),
    "no-words.csv": CSV.replace("Café,,", "Café,(No prerequisites),"),
    "pasted.csv": CSV.replace("Sets, Maps", "Sets,\xa0Maps\u200b"),
    "markdown.md": "| id | name | needs (ids) | group |\n|---|:--|---|---|\n| 1 | Café | | A |\n"
    "| 2 | Sets, Maps | 1 | A |\n| 3 | Proof | 1, 2 | B |\n",
    "fenced.csv": f"```csv\n{CSV}```\n",
    "comments.csv": CSV.replace("3,Proof", "# Week 2,,,\n3,Proof"),
    "reset-index.csv": FRAME.reset_index().to_csv(index=False),
    "index-twice.csv": pd.read_csv(io.StringIO(FRAME.to_csv())).to_csv(),
    "tuple.csv": CSV.replace("1|2", '"(1, 2)"'),
    "numpy.csv": CSV.replace("1|2", "['1' '2']"),
    "list-of-names.csv": CSV.replace("1|2", "\"['Café', 'Sets, Maps']\""),
    "records.json": FRAME.to_json(orient="records"),
    "merged.xlsx": workbook(FRAME, lambda book: book.active.merge_cells("E4:E5")),
    "hidden-sheet.xlsx": workbook(FRAME, hide_a_copy),
    "zipped.csv.gz": gzip.compress(CSV.encode()),
    "book.xlsx": workbook(FRAME),
    "columns.parquet": FRAME.to_parquet(),
    "vis.json": json.dumps(
        {
            "nodes": [{"id": i, "label": n, "group": c} for i, n, _, c in FRAME.to_numpy()],
            "edges": [{"from": 2, "to": 1}, {"from": 3, "to": 1}, {"from": 3, "to": 2}],
        }
    ),
    "concepts.json": json.dumps(
        {
            "concepts": [
                {"id": 1, "label": "Café", "category": "A", "dependencies": []},
                {"id": 2, "label": "Sets, Maps", "category": "A", "dependencies": [1]},
                {"id": 3, "label": "Proof", "category": "B", "dependencies": [1, 2]},
            ]
        }
    ),
}


@pytest.mark.parametrize("name", SAME_GRAPH)
def test_a_file_as_people_save_it_gives_the_same_graph(tmp_path, name):
    write_files(tmp_path, {"clean.csv": CSV, name: SAME_GRAPH[name]})
    nodes, edges = clean(tmp_path / name)
    assert (nodes, edges) == clean(tmp_path / "clean.csv")
    assert [edge[:3] for edge in edges] == [(a, "DEPENDS_ON", b) for a, b in ("21", "31", "32")]


@pytest.mark.parametrize(
    ("rows", "line", "message"),
    [
        ("1,A,,X\n2,B,7,X\n", 3, "unknown id '7'"),
        ("1,A,,X\n\n1,B,,X\n", 4, "repeated id '1', first used on line 2"),
        ("1,A,,X\n2,B,,X\n3,C,1,2,X\n4,D,3,X\n", 4, "double quotes"),
        ('1,"A\nA",,X\n2,B,1|x,X\n', 4, "unknown id 'x'"),
        ('1,A,,X\n2,"B,1,X\n3,C,2,X\n', 3, "quoted cell"),
        ("1,A,,X\n2,B,,X\n3,C,1,2,\n", 4, "Write 1|2"),
        ("1,A,,X\n2,B,1|0,X\n", 3, "unknown id '0'"),
        ("1,A,,X\n2,B,?,X\n", 3, "unknown id '?'"),
        ("1,None,,X\n2,B,1,X\n3,C,None,X\n", 4, "could be the concept of that name"),
        ("1,,,X\n", 2, "no label"),
        (",A,,X\n", 2, "id is missing"),
        ("1,A,,X\n2,A,,X\n3,B,A,X\n", 4, "names concepts 1 and 2"),
        ("", None, "has no nodes"),
    ],
)
def test_a_damaged_row_is_one_error_with_its_line(tmp_path, rows, line, message):
    ((found_line, text),) = errors(write_files(tmp_path, {"learning-graph.csv": HEADER + rows}))
    assert found_line == line
    assert message in text


@pytest.mark.parametrize(
    ("name", "content", "line", "message"),
    [
        ("a.csv", "", None, "is empty"),
        ("a.csv", "ConceptID,ConceptLabel\n1,A\n", None, "list of concepts"),
        ("a.csv", "1,Sets\n2,Maps\n", None, "list of concepts"),
        ("a.csv", "id,name,category\n1,A,X\n", None, "list of concepts"),
        ("a.csv", "id,name,needs,,group\n1,A,,,X\n2,B,,,X\n3,C,1,2,X\n", 4, "has no header"),
        ("a.csv", HEADER + "1,A\0,,X\n", 2, "NUL"),
        ("a.csv", workbook(FRAME), None, "real format"),
        ("a.csv", "colour,size\nred,3\n", 1, "no known header"),
        ("a.csv", b"\x89PNG\0\0\0 and so on", None, "not a text file"),
        ("a.csv", (HEADER + "1,é,,X\n").encode() + b"2,\xe9,,X\n", 3, "encoding"),
        ("a.xlsx", "text", None, "not a readable workbook"),
        ("a.json", '{"nodes": [\n{"id": 1},\n]}', 3, "Remove the comma"),
        ("a.json", '{"nodes": [{"id": 1}],\n"edges": [\n{"from": 1, "to": 2}]}', 3, "unknown id"),
        ("a.json", '{"nodes": [{"id": 1},\n{"id": 1}], "edges": []}', 2, "repeated id"),
        ("a.json", "[" * 100_000, 1, "nested too deeply"),
        ("a.csv", f'"{HEADER.strip()}"\n"1,A,,X"\n', 1, "in one cell"),
        ("a.json", '{"edges": [], "nodes": [{"id": 1, "label": {"en": "A"}}]}', 1, "an object"),
        ("a.json", "", None, "is empty"),
        ("a.json", '{"nodes": [\n{"id": 1}\n\n', 2, "ends too early"),
        ("a.json", '{"nodes": []}\n{"nodes": []}', 2, "second JSON value"),
        ("a.json", "7", None, "no list of nodes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_is_no_graph_says_why(tmp_path, name, content, line, message):
    ((found_line, text),) = errors(write_files(tmp_path, {name: content}) / name)
    assert found_line == line
    assert message in text


@given(st.text(alphabet='12,|"\n;\t aé.', max_size=60), st.sampled_from(["", HEADER]))
def test_any_text_gives_a_graph_or_errors(tmp_path_factory, text, header):
    folder = write_files(tmp_path_factory.mktemp("any"), {"learning-graph.csv": header + text})
    reading = read(folder)
    assert reading.errors or len(reading.graph.nodes)
    assert set(reading.graph.edges.targets) <= set(reading.graph.nodes.ids)


def test_reversed_json_edges_are_turned_with_a_warning_unless_declared(tmp_path):
    document = {
        "nodes": [{"id": i, "label": f"Step {i}", "group": "A"} for i in range(1, 9)],
        "edges": [{"from": i, "to": i + 1} for i in range(1, 8)],
    }
    declared = document | {"metadata": {"edge_direction": "dependent_to_prerequisite"}}
    write_files(
        tmp_path,
        {"a.csv": chain(8), "b.json": json.dumps(document), "c.json": json.dumps(declared)},
    )
    assert clean(tmp_path / "b.json") == clean(tmp_path / "a.csv")
    assert "reversed" in read(tmp_path / "b.json").warnings[0].message
    assert clean(tmp_path / "c.json")[1][0][:3] == ("1", "DEPENDS_ON", "2")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("taxonomy-names.json", '{"A": "Basics"}'),
        ("learning-graph.json", '{"groups": {"A": {"classifierName": "Basics"}}, "nodes": []}'),
        ("concept-taxonomy.md", "| Category Name | TaxonomyID |\n|---|---|\n| Basics | **A** |"),
        ("concept-taxonomy.md", "### 1. Basics (A)\n"),
    ],
)
def test_the_csv_wins_and_category_names_come_from_beside_it(tmp_path, name, content):
    graph = read(write_files(tmp_path, {"learning-graph.csv": CSV, name: content})).graph
    assert graph.nodes.properties.of(0) == {"category": "A", "category_name": "Basics"}


def test_domains_are_named_after_their_folder_or_their_file(tmp_path, monkeypatch):
    write_files(tmp_path / "all" / "Algebra", {"learning-graph.csv": CSV, "Extra.v2.csv": CSV})
    write_files(tmp_path / "all" / "films", {"nodes.csv": "", "edges.csv": ""})
    monkeypatch.chdir(tmp_path / "all" / "Algebra")

    def names(*paths, **options):
        return [source.name for source in find_sources(map(type(tmp_path), paths), **options)]

    assert names("..") == ["Algebra", "films"]
    assert names(".") == names("learning-graph.csv") == ["Algebra"]
    assert names("Extra.v2.csv") == ["Extra.v2"]
    assert names("../films/nodes.csv", "../films/edges.csv") == ["films"]
    with pytest.raises(KgError, match="--name names one domain"):
        names("..", name="x")
    with pytest.raises(KgError, match="does not exist"):
        names("absent")


@pytest.mark.parametrize(
    "text",
    [
        HEADER + '0,A,,X\n1,B,,X\n2,C,"1,0",X\n',
        "id,name,Prerequisite 1,Prerequisite 2\n0,A,,\n1,B,,\n2,C,1,0\n",
        "id,name,Prerequisite,Prerequisite\n0,A,,\n1,B,,\n2,C,1,0\n",
    ],
)
def test_no_dependency_is_lost(tmp_path, text):
    _, edges = clean(write_files(tmp_path, {"learning-graph.csv": text}))
    assert [edge[2] for edge in edges] == ["0", "1"]


def test_a_formula_with_no_value_is_refused(tmp_path):
    write_files(tmp_path, {"a.xlsx": workbook(FRAME.replace("1", "=B4"))})
    assert "has no value yet" in errors(tmp_path / "a.xlsx")[0][1]


def test_every_course_in_a_folder_is_a_domain_whatever_its_name(tmp_path):
    names = ["c#", "c++", "c", "edge-computing"]
    write_files(tmp_path, {f"{name}.csv": CSV for name in names})
    assert [source.name for source in find_sources([tmp_path])] == names


@pytest.mark.parametrize(
    ("rows", "edges"),
    [
        ("1,Value,None,X\n2,None,1,X\n3,Optional,2,X\n", ["21", "32"]),
        ("1,Value,,X\n2,None,Value,X\n3,Optional,None,X\n", ["21", "32"]),
    ],
)
def test_none_may_be_a_concept_or_mean_no_dependencies(tmp_path, rows, edges):
    _, found = clean(write_files(tmp_path, {"learning-graph.csv": HEADER + rows}))
    assert [source + target for source, _, target, _ in found] == edges


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (f"9,Sorted Up,,A\n{CSV}", 1, "above the header"),
        (CSV + "4,Lemma,3,b\n", 5, "the category 'b' is kept apart from 'B'"),
    ],
)
def test_what_may_be_a_slip_is_warned_of(tmp_path, text, line, message):
    (warning,) = read(write_files(tmp_path, {"learning-graph.csv": text})).warnings
    assert warning.line == line
    assert message in warning.message


def test_no_published_graph_is_read_backwards_without_a_word(tmp_path, shared):
    unturned = []
    for folder in sorted(shared.glob("ckg/*domains/*")):
        graph = read(folder).graph
        nodes = [{"id": node_id, "label": name} for node_id, name, *_ in graph.nodes]
        for keys in (("from", "to"), ("to", "from")):
            edges = [dict(zip(keys, (a, b), strict=True)) for a, _, b, _ in graph.edges]
            text = json.dumps({"nodes": nodes, "edges": edges})
            reading = read(write_files(tmp_path, {"graph.json": text}))
            assert keys[0] == "from" or "edge_direction" in reading.warnings[0].message
            if reading.graph.edges.sources != graph.edges.sources:
                unturned.append((folder.name, keys[0]))
    # In one of the 48, the numbering says nothing of the order. It gets the warning.
    assert [first for _, first in unturned] == ["to"]
