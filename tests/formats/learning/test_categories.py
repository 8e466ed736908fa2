import pytest

from tests.support import HEADER, read, write_files

CSV = HEADER + '1,Café,,A\n2,"Sets, Maps",1,A\n3,Proof,1|2,B\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("taxonomy-names.json", '{"A": "Basics"}'),
        ("learning-graph.json", '{"groups": {"A": {"classifierName": "Basics"}}, "nodes": []}'),
        ("concept-taxonomy.md", "| Category Name | TaxonomyID |\n|---|---|\n| Basics | **A** |"),
        ("concept-taxonomy.md", "### 1. Basics (A)\n"),
    ],
)
def test_the_csv_wins_and_category_names_come_from_beside_it(tmp_path, name, content):
    graph = read(write_files(tmp_path, {"learning-graph.csv": CSV, name: content})).graph
    assert graph.nodes.properties.of(0) == {"category": "A", "category_name": "Basics"}
