"""The benchmark's page, in headless Chromium."""

import pytest
from playwright.sync_api import expect

from kgplatform import KnowledgeBase
from kgplatform.bench.reports import display
from kgplatform.bench.suites import SUITES

pytestmark = pytest.mark.system


@pytest.fixture
def report(page, home, course, tmp_path):
    def show(*retrievers, **settings):
        with KnowledgeBase(home) as kb:
            run = kb.bench(course, retrievers=retrievers, limit=10, **settings)
        run.write_html(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())

    return show


def test_the_page_defines_what_was_measured_and_folds_the_rest_away(page, report):
    report("ckg", "random")
    meanings = page.locator("tr[id] .meaning").all_text_contents()
    assert len(meanings) > 15
    assert all(meanings)
    expect(page.locator("#f1 th")).to_have_text("F1")
    expect(page.locator("#f1_at_hop_1 th")).to_have_text("Paper F1 at hop 1")
    shown = page.inner_text("body")
    assert not any(text in shown for text in ("not measured", "$", "Judge overall"))
    page.click("#unmeasured summary")
    expect(page.get_by_text("Judge overall")).to_be_visible()


def test_only_a_retriever_that_called_a_model_has_a_price(page, report, model):
    model.says("ANSWER: Function; Graphing; Limit; Derivative")
    report("ckg", "none")
    ours, theirs, _ = page.locator("#cost_per_correct_answer td").all_text_contents()
    assert (ours, theirs[0]) == ("\N{EN DASH}", "$")


def test_a_run_of_recommendations_with_no_tutor_has_no_price(page, report):
    report("graph", suite="next-concept")
    expect(page.locator("#accuracy .meaning")).to_contain_text("first recommendation")
    assert "$" not in page.inner_text("body")


@pytest.mark.parametrize("suite", SUITES)
def test_every_metric_has_a_meaning(suite):
    assert [name for name in SUITES[suite].metrics if not display.meaning(suite, name)] == []
