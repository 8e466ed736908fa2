import io
import json
from dataclasses import replace

import pandas as pd
import pytest

from kgplatform.bench.question_files import read_cases
from kgplatform.core.errors import InputError
from kgplatform.files.questions import read_entries
from tests.support import write_files

RECORDS = [
    {"domain": "2024", "question": "What does Proof need?", "expect": ["Café", "Sets, Maps"]},
    {"domain": "2024", "question": "How many, in all?", "expect": 1200},
    {"domain": "2024", "question": "Does Proof need Café?", "expect": True},
    {"domain": "2024", "question": "What is Zorg?", "expect": None},
]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
FRAME = pd.DataFrame(RECORDS)
TYPED = """\
Domain Name;Question;Expected
2024.0;What does Proof need?;"Cafe\u0301
Sets, Maps"
2024.0;How many, in all?;1,200

2024.0;Does Proof need Café?;Yes
2024.0;What is Zorg?;N/A
"""


def workbook():
    buffer = io.BytesIO()
    FRAME.to_excel(buffer, startrow=1)
    return buffer.getvalue()


SAME_CASES = {
    "windows.jsonl": LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
    "fenced.jsonl": f"```json\n{LINES}```",
    "indented.jsonl": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "padded.jsonl": LINES.replace('"2024"', '" 2024 "').replace("question", "Query"),
    "list.json": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"questions": RECORDS}),
    "pandas.csv": FRAME.to_csv(),
    "reordered.tsv": "My questions\n" + FRAME[FRAME.columns[::-1]].to_csv(sep="\t", index=False),
    "excel-unicode.txt": FRAME.to_csv(sep="\t", index=False).encode("utf-16"),
    "typed.csv": TYPED,
    "book.xlsx": workbook(),
}


@pytest.mark.parametrize("name", SAME_CASES)
def test_a_file_as_people_save_it_gives_the_same_cases(tmp_path, name):
    def cases(file):
        return [replace(case, id="") for case in read_cases(tmp_path / file)]

    write_files(tmp_path, {"clean.jsonl": LINES, name: SAME_CASES[name]})
    assert repr(cases(name)) == repr(cases("clean.jsonl"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.csv", "question,expect,Expected\nWhy?,1,2\n", "line 1: two columns"),
        ("q.csv", "question,expect\nWhy, though?,1\n", "line 2: the row has 3 cells"),
        ("q.jsonl", '{"question": "Why?"}\n\n"How?"\n', "line 3: expected an object"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_entries(write_files(tmp_path, {name: content}) / name)


def test_ask_takes_plain_text_and_refuses_an_empty_file(kg, course, tmp_path):
    write_files(
        tmp_path, {"q.txt": "What depends on Slope?\n\nWhat is Zorg, then?\n", "q.json": ""}
    )
    found, absent = kg("ask", "--questions", tmp_path / "q.txt", "-d", course, "--json").lines
    assert (found["items"], absent["items"]) == (["Derivative"], [])
    assert "is empty" in kg("ask", "--questions", tmp_path / "q.json", code=1).output
