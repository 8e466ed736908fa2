"""Which way a question runs, in phrasings that the classifier has not seen."""

import pytest

from kgplatform.language.planner.course import SURE
from kgplatform.language.planner.directions import vetoed
from kgplatform.language.planner.frames import Classifier, examples

FOLDS = 5
OPPOSITES = {"prerequisites": "dependents", "dependents": "prerequisites"}


@pytest.mark.parametrize("names", [1, 2])
def test_syntax_never_vetoes_an_example(names):
    phrasings = [each for line in examples(names) for each in line]
    assert [(tags, frame) for tags, frame in phrasings if frame.endswith(vetoed(tags))] == []
    assert sum(bool(vetoed(tags)) for tags, _ in phrasings) > len(phrasings) / 3


@pytest.mark.long
def test_a_frame_that_is_believed_seldom_runs_the_wrong_way():
    lines, verdicts = examples(1), []
    for fold in range(FOLDS):
        seen = [each for i, line in enumerate(lines) if i % FOLDS != fold for each in line]
        classifier = Classifier(seen)
        for tags, frame in (each for line in lines[fold::FOLDS] for each in line):
            chance, chosen = classifier.ranked(tags)[0]
            if frame in OPPOSITES:
                verdicts.append(
                    chance >= SURE and {frame: "right", OPPOSITES[frame]: "wrong"}.get(chosen)
                )
    assert verdicts.count("right") > 0.85 * len(verdicts)
    assert verdicts.count("wrong") < 0.03 * len(verdicts)
