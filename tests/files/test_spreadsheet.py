import csv
import io

from hypothesis import example, given, settings
from hypothesis import strategies as st

from kgplatform.files.spreadsheet import csv_lines, unescape


@settings(max_examples=300)
@given(st.lists(st.text(alphabet="=+-@'; ,\"\t\r\na", max_size=5), min_size=2, max_size=3))
@example(["a\r=1+1", " =1+1", "a;=1+1", "'=1"])
def test_no_cell_is_a_formula_and_every_cell_comes_back(row):
    (line,) = csv_lines([row])
    (cells,) = csv.reader(io.StringIO(line, newline=""))
    parts = [part for cell in cells for part in cell.split(";")]
    assert not [part for part in parts if part.lstrip(" ").startswith(tuple("=+-@\t\r"))]
    assert list(map(unescape, cells)) == row


def test_numbers_and_ordinary_text_are_left_alone():
    assert list(csv_lines([[-1, "a - b; c", "'tis"]])) == ["-1,a - b; c,'tis"]
