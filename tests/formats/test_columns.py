from datetime import UTC, date, datetime, time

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
        (["1.9", "1.10"], ["1.9", "1.10"]),
        (["1.50", "2.25", "3"], [1.5, 2.25, 3.0]),
        (["+44", "+1"], ["+44", "+1"]),
        (["+4", "-1"], [4, -1]),
        (["0.1234567890123456789012"], ["0.1234567890123456789012"]),
        (["0.10000000000000001", "1.0E10"], [0.1, 1e10]),
        (["04/08/2017", "24/08/2017"], [date(2017, 8, 4), date(2017, 8, 24)]),
        (["4/8/2017", "8/24/2017"], [date(2017, 4, 8), date(2017, 8, 24)]),
        (["24.8.2017", "2017-08-24", "2017/8/24"], [date(2017, 8, 24)] * 3),
        (["3rd Sept 2017", "03-SEP-2017", "Sunday, September 3, 2017"], [date(2017, 9, 3)] * 3),
        (["1/13/2017 2:44 PM", "1/2/2017"], [datetime(2017, 1, 13, 14, 44), datetime(2017, 1, 2)]),
        (["Thu, 24 Aug 2017 14:00:00 GMT"], [datetime(2017, 8, 24, 14, tzinfo=UTC)]),
        (["00:32", "12:05 am", "6 PM"], [time(0, 32), time(0, 5), time(18)]),
        (["3:45", "4:10"], ["3:45", "4:10"]),
        (["1.2.10", "1.2.11"], ["1.2.10", "1.2.11"]),
        (["2017-08-24T10:00:00.123456789"], ["2017-08-24T10:00:00.123456789"]),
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


@pytest.mark.parametrize(
    ("cells", "line", "message"),
    [
        (["01/01/2017", "04/08/2017"], 3, "the day or the month first"),
        (["24/08/2017", "25/08/2017", "08/24/2017"], 4, "not a date like the others"),
        (["2017-02-28", "2017-02-30"], 3, "not a date like the others"),
        (["24/08/17", "25/08/17"], 2, "century"),
        (["2017-08-24", "soon"], 3, "not a date"),
        (["2017-08-24T10:00Z", "2017-08-24T10:00"], 3, "no time zone"),
        (["1.9", "1.10"], 3, "would read back as 1.1"),
    ],
)
def test_a_doubtful_column_stays_text_with_a_warning(tmp_path, cells, line, message):
    nodes = "id,x\n" + "".join(f"n{row},{cell}\n" for row, cell in enumerate(cells))
    parsed = read(write_files(tmp_path, {"nodes.csv": nodes, "edges.csv": "source,target"}))
    assert parsed.graph.nodes.properties.columns["x"] == cells
    assert [(each.line, message in each.message) for each in parsed.warnings] == [(line, True)]


def test_a_workbooks_dates_and_times_have_one_type_each(tmp_path):
    moments = [datetime(2020, 1, 1), datetime(2020, 1, 1, 9)]
    nodes = workbook(a=pd.DataFrame({"id": ["a", "b"], "at": moments, "day": ["31/1/2020", ""]}))
    columns = read(write_files(tmp_path, {"nodes.xlsx": nodes})).graph.nodes.properties.columns
    assert columns == {"at": moments, "day": [date(2020, 1, 31)]}


def test_times_and_zones_reach_the_store_and_a_reload_changes_nothing(kb, kg, load):
    nodes = (
        "id,at:datetime{timezone:Europe/Stockholm},opens,closes:time{timezone:+02:00}\n"
        "a,2018-05-10T10:30,09:15,17:00\n"
    )
    name = load({"nodes.csv": nodes}).name
    assert load({"nodes.csv": nodes}).changes == 0
    (label,) = kb.schema(name).labels
    assert label.properties == {
        "at": "ZONED DATETIME",
        "closes": "ZONED TIME",
        "opens": "LOCAL TIME",
    }
    query = (
        f"MATCH (n:Kg {{domain: '{name}'}}) WHERE n.opens < localtime('10:00') "
        "RETURN n.at.timezone AS zone, n.at AS at, n.opens AS opens, n.closes AS closes"
    )
    assert kb.cypher(query)[0]["opens"] == time(9, 15)
    printed = kg("cypher", query, "--json").stdout
    for text in ("Europe/Stockholm", "2018-05-10T10:30:00+02:00", "09:15:00", "17:00:00+02:00"):
        assert f'"{text}"' in printed
