from pathlib import Path

import pytest

from kgplatform.formats.sources import find_sources
from tests.support import HEADER, write_files

CSV = HEADER + "1,Cell,,A\n2,DNA,1,A\n"


def repository(folder, graph="learning-graph.csv"):
    write_files(folder, {"mkdocs.yml": "", "people.csv": "id\n1", "staff.csv": "id\n1"})
    beside = {"index.md": "# Graph", "metadata.json": "{}", "concept-list.csv": "1,Cell\n"}
    return write_files(folder / "docs/learning-graph", {graph: CSV, **beside}) / graph


@pytest.mark.parametrize("graph", ["learning-graph.csv", "concept-dependencies.csv"])
@pytest.mark.parametrize(
    ("here", "path"),
    [
        *(("", path) for path in (".", "docs", "docs/learning-graph", "../biology")),
        *(("", f"docs/learning-graph/{name}") for name in ("{}", "index.md", "metadata.json")),
        *(("docs", path) for path in (".", "..", "learning-graph")),
        *(("docs/learning-graph", path) for path in (".", "..", "../..", "{}")),
    ],
)
def test_a_course_is_named_after_its_repository(tmp_path, monkeypatch, graph, here, path):
    file = repository(tmp_path / "biology", graph)
    monkeypatch.chdir(tmp_path / "biology" / here)
    (source,) = find_sources([Path(path.format(graph))])
    assert (source.name, [each.resolve() for each in source.files]) == ("biology", [file])


def test_two_courses_are_two_domains(tmp_path):
    files = [repository(tmp_path / name) for name in ("algebra", "biology")]
    for paths in ([tmp_path], files, [file.parent for file in files]):
        assert [source.name for source in find_sources(paths)] == ["algebra", "biology"]
