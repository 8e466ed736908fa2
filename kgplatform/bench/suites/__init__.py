"""The suites. To add one, write its module here and give it a line in `SUITES`."""

from kgplatform.bench.runs import Run
from kgplatform.bench.suites import ckg, robustness, structural
from kgplatform.bench.suites.base import Suite
from kgplatform.bench.suites.extraction import ExtractionSuite
from kgplatform.bench.suites.next_concept import NextConceptSuite
from kgplatform.bench.suites.passages import PassageSuite
from kgplatform.bench.suites.questions.suite import QuestionSuite
from kgplatform.core.errors import UsageError

SUITES: dict[str, Suite] = {
    "ckg": QuestionSuite(ckg.generate),
    "structural": QuestionSuite(structural.generate),
    "false-premise": QuestionSuite(robustness.false_premises, with_baseline=True),
    "abstention": QuestionSuite(robustness.answerable, robustness.abstention, with_baseline=True),
    "saturation": QuestionSuite(robustness.answerable, robustness.saturation, with_baseline=True),
    "next-concept": NextConceptSuite(),
    "passages": PassageSuite(),
    "extraction": ExtractionSuite(),
}
# This one chooses its questions by the domains. It also reads runs of a user's own files.
_DEFAULT = QuestionSuite()


def suite_named(name: str | None) -> Suite:
    if name is not None and name not in SUITES:
        raise UsageError(f"There is no suite '{name}'. Choose from: {', '.join(SUITES)}.")
    return SUITES[name] if name else _DEFAULT


def suite_of(run: Run) -> Suite:
    return SUITES.get(run.manifest["suite"], _DEFAULT)
