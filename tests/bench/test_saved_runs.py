"""A released next-concept run is still read and resumed, and a new suite gets the same."""

import json
import shutil
from functools import partial

import pytest

from kgplatform import KnowledgeBase
from kgplatform.bench.metrics.base import CaseResult, Metric
from kgplatform.bench.suites import SUITES
from kgplatform.bench.suites.base import Job, Suite, Task
from kgplatform.core.errors import UsageError
from tests.support import ROOT

RUN = ROOT / "tests" / "released" / "next-concept-run-1"
RELEASED_REPORT = json.loads(RUN.with_name("next-concept-report-1.json").read_bytes())


def figures(value, *path):
    """Every figure in a report, with the keys that lead to it."""
    if not isinstance(value, dict):
        return {(*path, json.dumps(value))}
    return {found for key, each in value.items() for found in figures(each, *path, key)}


def test_a_next_concept_run_in_format_1_is_listed_and_reported_as_it_was(tmp_path):
    shutil.copytree(RUN, tmp_path / "runs" / RUN.name)
    with KnowledgeBase(tmp_path) as serverless:
        (listed,) = serverless.runs()
        assert list(listed.values()) == [RUN.name, "next-concept", ["graph", "hybrid"], 6, True]
        assert figures(serverless.report().retrievers) >= figures(RELEASED_REPORT["retrievers"])
        with pytest.raises(UsageError, match="cannot be compared"):
            serverless.compare("latest:graph", "latest:hybrid")


def test_a_next_concept_run_in_format_1_is_resumed(kb, tmp_path):
    kb.load_domain(ROOT / "import" / "music-theory", embeddings=False)
    folder = shutil.copytree(RUN, tmp_path / "run")
    outcomes, manifest = folder / "outcomes.jsonl", folder / "manifest.json"
    begun = b"".join(outcomes.read_bytes().splitlines(keepends=True)[:5])
    outcomes.write_bytes(begun)
    interrupted = json.loads(manifest.read_bytes()) | {"finished": False, "questions": 0}
    manifest.write_text(json.dumps(interrupted))

    resumed, whole = kb.bench(resume=folder), kb.report(RUN)
    assert outcomes.read_bytes().startswith(begun)
    assert resumed.manifest == whole.manifest
    asked = ["retriever", "case", "question", "expected"]
    assert resumed.to_pandas()[asked].equals(whole.to_pandas()[asked])


def test_a_new_suite_is_one_class_and_one_line(tmp_path, monkeypatch):
    performed = []

    def perform(case):
        performed.append(case)
        if len(performed) == 2:
            raise KeyboardInterrupt
        return CaseResult(retriever="only", case_id=case, scores={"vowel": float(case == "a")})

    class Letters(Suite):
        headlines = ("vowel",)

        def __init__(self):
            self.metrics = {"vowel": Metric(main=True, format="{:.0%}")}

        def prepare(self, setup):
            tasks = [Task("only", case, partial(perform, case)) for case in "abcd"]
            return Job(tasks, {"retrievers": ["only"]}, "Spelling")

    monkeypatch.setitem(SUITES, "letters", Letters())
    with KnowledgeBase(tmp_path) as serverless:
        with pytest.raises(KeyboardInterrupt):
            serverless.bench(suite="letters")
        serverless.bench(resume="latest").write_html(tmp_path / "page.html")
    assert performed == list("abbcd")
    assert "<td>25%</td>" in (tmp_path / "page.html").read_text(encoding="utf-8")
