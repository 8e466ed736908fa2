"""Learning graphs as their authors saved them, against PROFILE.txt, which is a naive parse."""

import re

import pytest

from kgplatform.formats.validation import validate
from tests.support import clean, errors, read

# The profile counts every row of a bare list as a concept. With no dependencies it is no graph.
BARE_LISTS = (
    "agents-course/other/docs__prompts__concept-list.csv",
    "beginning-electronics/other/data__enumarated-concepts.csv",
    "clocks-and-watches/other/docs__prompts__MicroPython_Clock_Concepts.csv",
    "graph-algorithms/other/prompts__learning-graph__graph_algorithms_core_concepts.csv",
    "intelligent-textbooks/other/docs__sims__learning-graph__concept-labels.csv",
    "intelligent-textbooks/other/docs__sims__learning-graph__topic-headers.csv",
)
# The profile drops these rows' dependencies. Each has a comma in an unquoted label, or 0.19 as a
# dependency, which may be 0|19 or 19.
DAMAGED_LINES = {
    "clocks-and-watches/other/docs__prompts__concept-dependency.csv": [23, 80],
    "graph-algorithms/other/docs__vis__csv-reader__graph-data.csv": [137, 141],
    "learning-graphs/other/docs__vis__csv-reader__graph-data.csv": [137, 141],
}
# Every copy of this book's graph has two edges twice. The profile counts them twice.
REPEATED_EDGES = {"intelligent-textbooks": 2}
# Where a book's own two files disagree: one edge not reversed with the rest, and one that moved.
AUTHORS_SLIPS = {
    "ee5340-quantum-computing": {("178", "181"), ("181", "178")},
    "intelligent-textbooks": {("5", "3"), ("5", "4")},
}


@pytest.fixture(scope="module")
def found(shared):
    return shared / "found-graphs"


def test_every_sound_file_has_the_profiles_concepts_and_edges(found):
    rows = [line.split("\t") for line in (found / "PROFILE.txt").read_text().splitlines()[1:]]
    files = {file for suffix in ("csv", "json") for file in found.rglob(f"*.{suffix}")}
    assert {found / name for name, *_ in rows} == files
    for name, concepts, edges, oddities in rows:
        if name not in (*BARE_LISTS, *DAMAGED_LINES):
            parsed, repeats = read(found / name), REPEATED_EDGES.get(name.split("/")[0], 0)
            result = validate(parsed)
            assert (parsed.errors, parsed.graph.is_learning_graph) == ([], True), name
            assert (result.nodes, result.edges) == (int(concepts), int(edges) - repeats), name
            assert bool(result.errors) == ("cycles" in oddities), name


@pytest.mark.parametrize("name", BARE_LISTS)
def test_a_bare_list_is_refused_as_such(found, name):
    ((_, message),) = errors(found / name)
    assert "is a list of concepts" in message


@pytest.mark.parametrize("name", DAMAGED_LINES)
def test_a_damaged_row_is_named(found, name):
    assert [line for line, _ in errors(found / name)] == DAMAGED_LINES[name]


def test_the_json_beside_a_table_has_the_same_edges_even_if_it_reverses_them(found):
    tables = sorted(found.glob("*/learning-graph.csv"))
    assert len(tables) == 7
    for table in tables:
        differing = {*clean(table)[1]} ^ {*clean(table.with_suffix(".json"))[1]}
        ends = {(source, target) for source, _, target, _ in differing}
        assert ends == AUTHORS_SLIPS.get(table.parent.name, set()), table


def test_foundations_and_chains_are_as_the_authors_counted_them(found):
    reports = sorted(found.glob("*/quality-metrics.md"))
    assert len(reports) == 5
    for report in reports:
        stated = re.findall(r"\*\*(?:Foundational|Maximum Dep).*: (\d+)", report.read_text())
        result = validate(read(report.parent))
        assert [result.foundations, result.longest_chain] == list(map(int, stated)), report
