"""How metrics are named and written, in the terminal and on the page alike."""

import tomllib
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

NOT_MEASURED = "not measured"


def title(metric: str) -> str:
    """The CKG paper's F1 is not the one over nodes and edges, so it has a name of its own.

    >>> title("f1"), title("token_f1"), title("f1_within_500_tokens")
    ('F1', 'Token F1', 'Paper F1 within 500 tokens')
    """
    if metric.startswith(("f1_within_", "f1_at_hop_")):
        metric = f"paper_{metric}"
    return metric.replace("_", " ").capitalize().replace("f1", "F1").replace("hop 5", "hop 5+")


def meaning(suite: str, metric: str) -> str:
    """A sentence that defines a metric of a suite. It is empty if meanings.toml has none."""
    known = _meanings().get(suite) or _meanings()["questions"]
    return next((text for name, text in known.items() if fnmatchcase(metric, name)), "")


@cache
def _meanings() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("meanings.toml").read_text(encoding="utf-8"))


def figure(metric: str, value: float | None) -> str:
    """
    >>> figure("f1", 0.49172), figure("tokens", 2987.1), figure("f1", None)
    ('0.4917', '2,987', 'not measured')
    """
    # The command line imports this module as it starts, and the suites are slow to import.
    from kgplatform.bench.suites import SUITES

    found = next(suite.metrics[metric] for suite in SUITES.values() if metric in suite.metrics)
    return NOT_MEASURED if value is None else found.format.format(value)
