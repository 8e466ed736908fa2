"""One table, as each surface shows it."""

import json

import pytest
from bs4 import BeautifulSoup

from kgplatform import Edge, Evidence, Node
from kgplatform.answer.table import table_of
from kgplatform.plan import Aggregate, All, Field, Order, Plan, Table
from kgplatform.plan.evidence import Passage
from kgplatform.retrievers.facts import fact_lines
from kgplatform.retrievers.registry import RETRIEVERS, Retriever
from kgplatform.serve.mcp_tools import Tools
from tests.support import write_files

ORDERS = """\
id,name,kind,total,placed
a,=1+1,Order,-0.1,2024-01-31
b,<b>Bo</b>,Order,0.4,2024-02-29
c,Cy,Order,,2023-12-01
"""
ROWS = [["Cy", None, "2023-12-01"], ["=1+1", -0.1, "2024-01-31"], ["<b>Bo</b>", 0.4, "2024-02-29"]]
TOTAL, PLACED = Field(0, "total"), Field(0, "placed")
BY_DATE = Plan(Table(All("Order"), columns=(Field(), TOTAL, PLACED), order=(Order(PLACED),)))
A, B = Node("a", "A", "T"), Node("b", "B", "T")


@pytest.fixture(scope="module")
def orders(kb, tmp_path_factory):
    files = {"nodes.csv": ORDERS, "edges.csv": "source,type,target\na,FOLLOWS,c\n"}
    kb.load_domain(write_files(tmp_path_factory.mktemp("t") / "orders", files), embeddings=False)
    with pytest.MonkeyPatch.context() as patch:
        by_date = Retriever("by-date", lambda _, context: context.run(BY_DATE))
        patch.setitem(RETRIEVERS, "by-date", by_date)
        yield "orders"
    kb.drop("orders")


def test_a_table_in_python_pandas_a_notebook_and_a_prompt(kb, orders):
    answer = kb.run(BY_DATE, orders)
    assert (answer.rows, answer.ids, answer.value) == (ROWS, ["c", "a", "b"], None)
    assert json.loads(json.dumps(answer.to_dict()))["rows"] == ROWS
    assert answer.text.endswith("=1+1 | -0.1 | 2024-01-31\n<b>Bo</b> | 0.4 | 2024-02-29")
    frame = answer.to_pandas()
    assert (list(frame.columns), frame["total"].max()) == (answer.columns, 0.4)
    shown = BeautifulSoup(answer._repr_html_(), "html.parser")
    assert [cell.text for cell in shown.select("td")[-3:]] == ["<b>Bo</b>", "0.4", "2024-02-29"]
    assert "total: -0.1; placed: 2024-01-31" in fact_lines(answer.evidence)[1][1]


@pytest.mark.parametrize(
    ("aggregate", "value", "said"),
    [
        (Aggregate("sum", TOTAL), pytest.approx(0.3), ": 0.3."),
        (Aggregate("max", PLACED), "2024-02-29", ": 2024-02-29."),
    ],
)
def test_a_single_aggregate_is_the_value_and_one_cell(kb, orders, aggregate, value, said):
    answer = kb.run(Plan(Table(All("Order"), columns=(aggregate,))), orders)
    assert (answer.value, answer.rows, answer.ids) == (value, [[value]], [])
    assert answer.text.endswith(said)
    assert answer.to_pandas().shape == (1, 1)


def test_the_terminal_and_mcp_give_each_row_once(kb, kg, orders):
    printed = kg("ask", "all", "-d", orders, "--retriever", "by-date").stdout
    assert printed.splitlines()[-1].split() == ["<b>Bo</b>", "0.4", "2024-02-29"]
    assert printed.count("2024-02-29") == 1
    reply = Tools(kb).ask("all", orders, "by-date")
    assert (reply["rows"], reply["text"].endswith(": 3 rows.")) == (ROWS, True)


def test_csv_keeps_formulas_as_text_and_says_when_it_is_not_whole(kg, orders, tmp_path):
    file = tmp_path / "orders.csv"
    command = ("ask", "all", "-d", orders, "--csv", file, "--retriever")
    kg(*command, "by-date")
    assert file.read_text().splitlines()[1:3] == ["Cy,,2023-12-01", "'=1+1,-0.1,2024-01-31"]
    assert "--force" in kg(*command, "by-date", "--limit", 2, code=1).stderr
    cut_short = kg(*command, "by-date", "--limit", 2, "--force")
    assert "There are 3 in all" in cut_short.stdout
    assert "only the first 2 rows" in cut_short.stderr
    assert "not a table" in kg(*command, "ckg", "--force", code=1).stderr


@pytest.mark.parametrize(
    ("evidence", "rows"),
    [
        (Evidence(nodes=(A, B)), [["A"], ["B"]]),
        (Evidence(value=0), [[0]]),
        (Evidence(value=False, correction="No.", columns=("name",), rows=(("A",),)), [[False]]),
        (Evidence(edges=(Edge("a", "T", "b"),), supporting=(A, B)), [["A", "T", "B"]]),
        (Evidence(nodes=(A,), prose="A is first."), []),
        (Evidence(nodes=(A,), passages=(Passage("A is first.", "a.md"),)), []),
        (Evidence(status="ambiguous", nodes=(A, B)), []),
    ],
)
def test_evidence_without_rows_gets_them_unless_it_is_prose_or_declined(evidence, rows):
    columns, found = table_of(evidence)
    assert (found, bool(columns)) == (rows, bool(rows))


def test_rows_beyond_a_limit_are_said_to_tie(kb, load):
    nodes = "id,name,type,size\na,A,Box,2\nb,B,Box,2\nc,C,Box,1\n"
    boxes = load({"nodes.csv": nodes, "edges.csv": "source,type,target\na,ON,b\n"}).name
    for descends, has_ties in ((True, True), (False, False)):
        first = Table(All("Box"), order=(Order(Field(0, "size"), descends),), limit=1)
        assert ("since some tie" in kb.run(Plan(first), boxes).text) == has_ties
