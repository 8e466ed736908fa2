import io
import re

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplatform.documents.chunking import chunks_of, split, windows_of
from kgplatform.models.tokens import token_counter

HEADER = "| Part | Length | Price |\n|---|---|---|"
ROWS = [f"| BOLT-{n} | {n + 5} mm. Zinc | {n * 3} |" for n in range(100, 180)]
MERGED = """\
| Town | Rain May | Rain June |
|---|---|---|
| Oban | 80 | 95 |
| Oban | dry | dry |"""
MERGED_HTML = """<table><tr><th rowspan=2>Town<th colspan=2>Rain<tr><th>May<th>June

    <tr><td rowspan=2><p>Oban</p><td>80<td>95

    <tr><td colspan=2>dry</table>"""


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def bolts(suffix):
    rows = [line.strip("| ").split(" | ") for line in [HEADER.split("\n")[0], *ROWS]]
    if suffix == "md":
        return "\n".join([HEADER.replace("---", "-" * 30), *ROWS])
    if suffix == "html":
        return "<table>" + "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)
    document = docx.Document()
    for row, texts in zip(document.add_table(len(rows), 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return saved(document)


@pytest.mark.parametrize("suffix", ["md", "html", "docx"])
def test_each_chunk_and_window_of_a_table_has_the_header_and_whole_rows(read, suffix):
    chunks = chunks_of("a", read(f"a.{suffix}", bolts(suffix)), 512, 50)
    assert len(chunks) > 1
    assert all(chunk.text.startswith(f"{HEADER}\n") for chunk in chunks)
    assert [row for chunk in chunks for row in chunk.text.split("\n")[2:]] == ROWS

    def words(lines):
        return [re.findall(r"\w+", line) for line in lines]

    windows = [words(window.split("\n")) for chunk in chunks for window in windows_of(chunk)]
    assert all(lines[:2] == words(HEADER.split("\n")) for lines in windows)
    assert [row for lines in windows for row in lines[2:]] == words(ROWS)


@given(st.lists(st.integers(0, 70), min_size=1, max_size=8), st.integers(0, 80), st.integers(0, 32))
def test_a_row_is_cut_only_if_no_piece_could_hold_it(lengths, prose, overlap):
    rows = [f"| {n} | {'word ' * length}|" for n, length in enumerate(lengths)]
    table = "\n".join(["| a | b |\n|---|---|", *rows])
    pieces = list(split(f"{'Before. ' * prose}\n\n{table}\n\n{'After. ' * prose}", 64, overlap))
    assert max(map(token_counter(), pieces)) <= 64
    assert sum(piece.count("word") for piece in pieces) == sum(lengths)
    assert all("| a | b |" in piece for piece in pieces if "word" in piece)
    short = [row for row, length in zip(rows, lengths, strict=True) if length <= 46]
    assert all(any(row in piece for piece in pieces) for row in short)


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_merged_cells_in_html_are_filled(read, name):
    assert [each.text for each in read(name, f"{MERGED_HTML}\n\nAfter.")] == [f"{MERGED}\n\nAfter."]


def test_merged_cells_in_word_are_filled(read):
    document = docx.Document()
    cell = document.add_table(4, 3).cell
    cell(0, 0).merge(cell(1, 0)).text = "Town"
    cell(0, 1).merge(cell(0, 2)).text = "Rain"
    cell(2, 0).merge(cell(3, 0)).text = "Oban"
    cell(3, 1).merge(cell(3, 2)).text = "dry"
    cell(1, 1).text, cell(1, 2).text, cell(2, 1).text, cell(2, 2).text = "May", "June", "80", "95"
    assert read("a.docx", saved(document))[0].text == MERGED


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ("<tr><th>Born<td>Oban<tr><th>Died<td>Perth", "| Born | Oban |\n| Died | Perth |"),
        ("<tr><td>Tea<td>3<td>4<tr><td>Rye<td><td>a|b", "| Tea | 3 | 4 |\n| Rye |  | a\\|b |"),
        (
            "<caption>Fares</caption><tr><th colspan=2>2024<tr><th>To<th>Fare<tr><td>Oban<td>9",
            "Fares\n\n2024\n\n| To | Fare |\n|---|---|\n| Oban | 9 |",
        ),
        (
            "<tbody><tr><td rowspan=0>a<td>b<tr><td>c</tbody><tbody><tr><td>d<td>e",
            "| a | b |\n| a | c |\n| d | e |",
        ),
        ("<tr><td>a<td>b</td></tr><div>Astray.</div>", "a | b\n\nAstray."),
    ],
    ids=["keys", "figures", "titles", "groups", "broken"],
)
def test_a_table_gets_only_the_header_that_it_has(read, rows, text):
    assert read("a.html", f"<table>{rows}</table>")[0].text == text


def test_huge_spans_are_not_filled(read):
    page = "<table><tr><td colspan=60000 rowspan=60000>a<td>b" + "<tr><td>c" * 500
    assert len(read("a.html", page)[0].text) < len(page)


def test_a_row_is_quoted_under_its_header(ingest, kb, name):
    ingest({"a.md": f"# Bolts\n\nAll are in stock.\n\n{bolts('md')}"}, "--no-embeddings")
    answer = kb.ask("What is the price of the BOLT-171?", name)
    assert answer.text.startswith(f"{HEADER}\n| BOLT-171 | 176 mm. Zinc | 513 |")
    assert "BOLT-172" not in answer.text
