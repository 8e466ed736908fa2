import pytest

from kgplatform.core.bundled import TEMPLATES
from kgplatform.store.cypher.templates import template
from tests.support import ROOT, official_driver

NAMES = sorted(
    p.relative_to(TEMPLATES).with_suffix("").as_posix() for p in TEMPLATES.rglob("*.cypher")
)


@pytest.fixture(scope="module")
def driver(kb):
    with official_driver(kb) as opened:
        yield opened


@pytest.mark.parametrize("name", NAMES)
def test_each_file_is_one_statement_that_the_server_accepts(driver, name):
    assert template(name).body
    text = (TEMPLATES / f"{name}.cypher").read_text(encoding="utf-8")
    with driver.session() as session:
        assert session.run(f"EXPLAIN\n{text}", dimensions=3).consume().plan


def test_only_the_benchmark_reads_the_gold_queries():
    sources = (ROOT / "kgplatform").rglob("*.py")
    users = [path for path in sources if "gold/" in path.read_text(encoding="utf-8")]
    assert {path.relative_to(ROOT).parts[1] for path in users} == {"bench"}
