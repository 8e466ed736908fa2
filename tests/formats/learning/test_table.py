import gzip
import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import HEADER, clean, errors, read, write_files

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
        ("a.csv", workbook(FRAME), None, "real format"),
        ("a.csv", "colour,size\nred,3\n", 1, "no known header"),
        ("a.xlsx", "text", None, "not a readable workbook"),
        ("a.csv", f'"{HEADER.strip()}"\n"1,A,,X"\n', 1, "in one cell"),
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
    parsed = read(folder)
    assert parsed.errors or len(parsed.graph.nodes)
    assert set(parsed.graph.edges.targets) <= set(parsed.graph.nodes.ids)


def test_a_formula_with_no_value_is_refused(tmp_path):
    write_files(tmp_path, {"a.xlsx": workbook(FRAME.replace("1", "=B4"))})
    assert "has no value yet" in errors(tmp_path / "a.xlsx")[0][1]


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
