import pytest

from kgplatform import KgError
from kgplatform.formats.inputs import find_inputs
from kgplatform.formats.sources import find_sources
from tests.support import HEADER, write_files

CSV = HEADER + '1,Café,,A\n2,"Sets, Maps",1,A\n3,Proof,1|2,B\n'


def test_domains_are_named_after_their_folder_or_their_file(tmp_path, monkeypatch):
    write_files(tmp_path / "all" / "Algebra", {"learning-graph.csv": CSV, "Extra.v2.csv": CSV})
    write_files(tmp_path / "all" / "films", {"nodes.csv": "", "edges.csv": ""})
    monkeypatch.chdir(tmp_path / "all" / "Algebra")

    def names(*paths, **options):
        return [source.name for source in find_inputs(paths, **options)]

    assert names("..") == ["Algebra", "films"]
    assert names(".") == names("learning-graph.csv") == ["Algebra"]
    assert names("Extra.v2.csv") == ["Extra.v2"]
    assert names("../films/nodes.csv", "../films/edges.csv") == ["films"]
    with pytest.raises(KgError, match="--name names one domain"):
        names("..", name="x")
    with pytest.raises(KgError, match="does not exist"):
        names("absent")


def test_every_course_in_a_folder_is_a_domain_whatever_its_name(tmp_path):
    names = ["c#", "c++", "c", "edge-computing"]
    write_files(tmp_path, {f"{name}.csv": CSV for name in names})
    assert [source.name for source in find_sources([tmp_path])] == names


def test_the_order_in_which_a_folders_files_win(tmp_path):
    names = [
        *("graph_chunk_entity_relation.graphml", "learning-graph.csv", "learning-graph.json"),
        *("learning-graph.graphml", "nodes.tsv", "graph.json", "graph.graphml", "people.csv"),
    ]
    write_files(tmp_path, dict.fromkeys(names, ":ID\na\n"))
    for name in names:
        (source,) = find_sources([tmp_path])
        assert (source.name, min(source.files)) == (tmp_path.name, tmp_path / name)
        (tmp_path / name).unlink()
