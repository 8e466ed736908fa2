"""The CKG paper's own graphs, questions and recorded answers."""

import gzip
import json

import pytest

from kgplatform.bench.metrics.formulas import token_f1
from tests.support import official_driver


@pytest.fixture(scope="module")
def domains(kb, shared):
    names = [result.name for result in kb.load_domain(shared / "ckg/domains", embeddings=False)]
    yield names
    for name in names:
        kb.drop(name)


@pytest.mark.system
def test_the_official_driver_reads_all_44_domains(kb, domains):
    query = """MATCH (c:Concept) WHERE c.domain IN $names
               RETURN count(DISTINCT c.domain), count(c), sum(COUNT { (c)-[:DEPENDS_ON]->() })"""
    with official_driver(kb) as driver:
        assert driver.execute_query(query, names=domains).records[0].values() == [
            44,
            12_114,
            19_405,
        ]


@pytest.mark.system
@pytest.mark.parametrize("limit", [500, pytest.param(7_728, marks=pytest.mark.long)])
def test_the_published_questions(kb, shared, domains, limit):
    report = kb.bench(retrievers="ckg", questions=shared / "ckg/queries", limit=limit)
    scores = report.retrievers["ckg"]
    assert (scores["questions"], scores["failed"], len(scores["by_category"])) == (limit, 0, 5)
    assert scores["metrics"]["token_f1"] >= 0.99
    assert scores["metrics"]["f1"] >= 0.99
    assert scores["token_basis"] == "context tokens"


@pytest.mark.system
def test_the_recorded_answers_score_as_published(kg, shared):
    report = kg("score", shared / "ckg/recorded", "--json").json
    scores = {
        name: round(each["metrics"]["token_f1"], 4) for name, each in report["retrievers"].items()
    }
    assert scores == {"ckg": 0.4917, "rag": 0.1224, "graphrag": 0.1184}
    assert report["retrievers"]["rag"]["metrics"]["f1"] is None
    assert report["retrievers"]["graphrag"]["metrics"]["cost_per_correct_answer"] is None
    assert "not like for like" in report["notes"][0]


def test_token_f1_reproduces_every_recorded_score(shared):
    lines = [
        line
        for file in (shared / "ckg/recorded").iterdir()
        for line in gzip.decompress(file.read_bytes()).splitlines()
    ]
    rows = list(map(json.loads, lines))
    assert len(rows) == 17_259
    assert (
        max(abs(token_f1(r["predicted_answer"], r["ground_truth"]) - r["f1"]) for r in rows) < 1e-3
    )
