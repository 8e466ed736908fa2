import pandas as pd
import pytest

from kgplatform.formats.sources import find_sources
from tests.support import content, read, write_files


@pytest.mark.parametrize(
    ("folder", "edges", "chunks", "reports", "dangling"),
    [
        ("carol-v1", 465, 42, 43, None),
        ("carol-v3", 978, 42, 122, 84),
        ("dulce-v3", 107, 5, 10, None),
    ],
)
def test_both_layouts_of_graphrag(shared, folder, edges, chunks, reports, dangling):
    parsed = read(shared / "graphrag" / folder)
    assert (parsed.errors, len(parsed.graph.edges)) == ([], edges)
    assert sum(len(document.chunks) for document in parsed.text.documents) == chunks
    assert len(parsed.text.communities) == reports
    assert all(each.members for each in parsed.text.communities)
    assert not dangling or f"{dangling} relationship(s) name an entity" in str(parsed.warnings[0])


def test_graphrag_answers_without_vectors(kb, shared):
    name = kb.load_domain(shared / "graphrag" / "carol-v1", embeddings=False)[0].name
    answer = kb.ask("Who is the ill son of Bob Cratchit?", name, retriever="graphrag")
    assert "TINY TIM" in [node.name for node in answer.nodes]
    assert answer.evidence.passages[0].source == "book.txt"
    kb.drop(name)


@pytest.mark.parametrize("folder", ["carol-v1", "dulce-v3"])
@pytest.mark.parametrize("is_streamed", [False, True])
def test_csv_output_is_read_as_its_parquet_is(shared, tmp_path, folder, is_streamed):
    for file in (shared / "graphrag" / folder).iterdir():
        table = pd.read_parquet(file)
        if is_streamed:  # Its streaming writer prints Python's lists, and pandas prints NumPy's.
            table = table.map(lambda cell: cell.tolist() if hasattr(cell, "shape") else cell)
        table.to_csv(tmp_path / f"{file.stem}.csv", index=not is_streamed)
    expected, parsed = read(shared / "graphrag" / folder), read(tmp_path)
    assert parsed.errors == []
    assert content(parsed.graph) == content(expected.graph)
    assert parsed.text == expected.text


def output(name):
    return {
        "entities.csv": f"id,title,type,text_unit_ids\ne,{name},PERSON,['t' ... 'u']\n",
        "relationships.csv": f"id,source,target,weight\nr,{name},{name},2\n",
        "communities.csv": "\n",
    }


@pytest.mark.parametrize("place", ["output", "output/20240812-215728/artifacts"])
def test_a_project_is_named_after_its_own_folder(tmp_path, place):
    tables = write_files(tmp_path / "carol" / place, output("ANN"))
    write_files(tmp_path / "carol" / "input", {"nodes.csv": "id\na"})
    above = [folder for folder in tables.parents if folder.is_relative_to(tmp_path)]
    for path in (tables / "relationships.csv", tables, *above):
        (source,) = find_sources([path])
        assert (source.name, source.read().graph.nodes.names) == ("carol", ["ANN"])


def test_the_latest_finished_run_is_taken_and_named(tmp_path, caplog):
    for day, files in enumerate([output("OLD"), output("NEW"), {"stats.json": "{}"}], start=1):
        write_files(tmp_path / f"output/2024080{day}-120000/artifacts", files)
    assert read(tmp_path).graph.nodes.names == ["NEW"]
    assert "20240802-120000" in caplog.messages[0]
    assert "line 2: 'text_unit_ids' was cut short" in caplog.messages[1]
