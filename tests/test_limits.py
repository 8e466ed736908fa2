"""Past each limit of docs/limits.md there is a clear refusal, in little memory."""

import gzip
import io
import json
import tracemalloc
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kgplatform import InputError, KgError
from kgplatform.core import limits, settings
from kgplatform.core.limits import MB
from kgplatform.documents.readers import read_sections
from tests.support import HEADER, ROOT, errors, read, write_files, zipped

LARGE = 4 * limits.ANY_RATIO_BYTES


def refusal(path):
    """Returns the error's message, and checks that reading took only a few megabytes."""
    read(write_files(path.parent / "warm", {"nodes.csv": "id\na"}))
    tracemalloc.start()
    try:
        if path.suffix in (".md", ".html", ".docx"):
            with pytest.raises(InputError) as error:
                read_sections(path)
            message = str(error.value)
        else:
            ((_, message),) = errors(path)
        assert tracemalloc.get_traced_memory()[1] < 20 * MB
    finally:
        tracemalloc.stop()
    return message


def parquet(column):
    file = io.BytesIO()
    pq.write_table(pa.table({"name": column, "needs": column}), file, store_schema=False)
    return file.getvalue()


def repeated(text, times):
    return pa.DictionaryArray.from_arrays([0] * times, [text])


@pytest.mark.parametrize(
    ("name", "size"),
    [
        *(
            (f"a.{suffix}", limits.FILE_BYTES)
            for suffix in ["csv", "json", "xlsx", "parquet", "docx"]
        ),
        *((f"a.{suffix}", limits.TEXT_DOCUMENT_BYTES) for suffix in ("md", "html")),
    ],
)
def test_a_large_file_is_not_read(tmp_path, name, size):
    with (tmp_path / name).open("wb") as file:
        file.truncate(size + 1)
    assert f"over the limit of {size // MB:,} MB" in refusal(tmp_path / name)


BOMBS = {
    "a.csv.gz": lambda: gzip.compress(b"\n" * MB) * 2_000,
    "a.xlsx": lambda: zipped({"xl/sharedStrings.xml": bytes(LARGE)}),
    "a.docx": lambda: zipped({"word/document.xml": bytes(LARGE)}),
    "long-text.parquet": lambda: parquet(repeated("a" * 100_000, 100_000)),
    "lists.parquet": lambda: parquet(pa.ListArray.from_arrays([0, 9999], repeated("a" * MB, 9999))),
    "many-rows.parquet": lambda: parquet(pa.nulls(20_000_000, pa.bool_())),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_small_file_that_unpacks_to_a_huge_one(tmp_path, name):
    assert "unpacks to over the limit" in refusal(
        write_files(tmp_path, {name: BOMBS[name]()}) / name
    )


def test_a_row_number_past_a_workbooks_last(tmp_path):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A7"] = "x"
    book.save(file)
    archive = zipfile.ZipFile(file)
    parts = {n: archive.read(n).replace(b'r="7"', b'r="9999999999"') for n in archive.namelist()}
    assert "rows" in errors(write_files(tmp_path, {"a.xlsx": zipped(parts)}) / "a.xlsx")[0][1]


def nested(levels):
    return (
        '{"edges": [], "nodes": [{"id": 1, "x": ' + "[" * (levels - 3) + "]" * (levels - 3) + "}]}"
    )


AT_SIZE = {
    "nesting": (limits.NESTING, "a.json", nested),
    "name": (limits.NAME_CHARACTERS, "a.csv", lambda n: f"{HEADER}1,{'a' * n},,X"),
    "key": (limits.NAME_CHARACTERS, "nodes.csv", lambda n: f"id,{'a' * n}\n1,2"),
    "cell": (limits.CELL_CHARACTERS, "nodes.tsv", lambda n: f"sep=\t\nid\tx\n1\t{'a' * n}"),
    "columns": (
        limits.COLUMNS,
        "nodes.csv",
        lambda n: ",".join(["id", *map(str, range(1, n))]) + "\n1",
    ),
    "properties": (
        limits.COLUMNS,
        "a.json",
        lambda n: json.dumps({"edges": [], "nodes": [{"id": 1} | dict.fromkeys(range(n), 1)]}),
    ),
}


@pytest.mark.parametrize("what", AT_SIZE)
def test_the_limit_is_taken_and_one_more_is_not(tmp_path, what):
    limit, name, content = AT_SIZE[what]
    assert errors(write_files(tmp_path, {name: content(limit)}) / name) == []
    ((line, message),) = errors(write_files(tmp_path, {name: content(limit + 1)}) / name)
    assert line
    assert f"{limit:,}" in message


def test_short_rows_under_a_very_wide_header(tmp_path):
    text = "id" + "," * 4_000 + "x\n" + "".join(f"{n}\n" for n in range(100_000))
    assert "unused" in errors(write_files(tmp_path, {"nodes.csv": text}))[0][1]


def test_a_long_question_is_refused_and_costs_a_file_one_answer(kb, course, tmp_path):
    longest = "What depends on Slope?".ljust(limits.QUESTION_CHARACTERS)
    for call in (kb.ask, kb.search, lambda text, name: kb.recommend(name, question=text)):
        with pytest.raises(KgError, match="the limit is 2,000"):
            call(longest + " ", course)
    lines = "\n".join(json.dumps({"question": text}) for text in (longest + " ", longest))
    answers = kb.ask_file(write_files(tmp_path, {"q.jsonl": lines}) / "q.jsonl", course)
    assert [answer.status for answer in answers] == ["failed", "answered"]


def test_what_voltage_unlocks_is_whole_or_says_that_it_was_cut(kb, load, shared):
    name = load((shared / "ckg/domains/circuits/learning-graph.csv").read_text()).name
    question = "What does Voltage unlock?"
    whole, cut = kb.ask(question, name), kb.ask(question, name, limit=114)
    assert (len(whole.items), whole.truncated) == (271, False)
    assert (len(cut.items), cut.truncated, cut.total) == (114, True, 271)


def test_the_manual_states_each_figure():
    figures = {
        name: value for name, value in vars(limits).items() if name.isupper() and name != "MB"
    }
    page = (ROOT / "docs" / "limits.md").read_text()
    for name, value in figures.items():
        assert (f"{value // MB:,} MB" if name.endswith("BYTES") else f"{value:,}") in page, name
    assert f"{settings.DEFAULT_ROW_LIMIT:,}" in page
