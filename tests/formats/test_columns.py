import pandas as pd
import pytest

from tests.support import read, workbook, write_files


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "-2"], [1, -2]),
        (["1.5", "2"], [1.5, 2.0]),
        (["TRUE", "false"], [True, False]),
        (["01234", "56789"], ["01234", "56789"]),
        (["1", "one"], ["1", "one"]),
        (["12345678901234567890123", "1"], ["12345678901234567890123", "1"]),
        (["3.1", "3.10"], ["3.1", "3.10"]),
        (["+4915112345", "1"], ["+4915112345", "1"]),
        (["NA", "EU"], ["NA", "EU"]),
        (["NA", "7"], [None, 7]),
        (["1,5", "2,25"], [1.5, 2.25]),
        (["1,500", "2,250"], ["1,500", "2,250"]),
    ],
)
def test_a_column_gets_a_type_only_if_nothing_is_lost(tmp_path, cells, values):
    text = "id;x\n" + "".join(f"n{row};{cell}\n" for row, cell in enumerate(cells))
    column = read(write_files(tmp_path, {"nodes.csv": text})).graph.nodes.properties.columns["x"]
    assert repr(column) == repr(values)


@pytest.mark.parametrize(("cell", "line"), [("about 3", 4), ("1.950", 1)])
def test_an_unclear_text_among_a_workbooks_numbers_is_warned_of(tmp_path, cell, line):
    nodes = workbook(a=pd.DataFrame({"id": list("abc"), "n": [1, 2, cell]}))
    parsed = read(write_files(tmp_path, {"nodes.xlsx": nodes, "edges.csv": "source,target"}))
    assert [warning.line for warning in parsed.warnings] == [line]
    assert parsed.graph.nodes.properties.columns["n"] == ["1", "2", cell]
