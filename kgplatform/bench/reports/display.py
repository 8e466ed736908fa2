"""How metrics are named and written, in the terminal and on the page alike."""

NOT_MEASURED = "not measured"


def title(metric: str) -> str:
    """
    >>> title("token_f1"), title("f1_within_500_tokens")
    ('Token F1', 'F1 within 500 tokens')
    """
    return metric.replace("_", " ").capitalize().replace("f1", "F1").replace("hop 5", "hop 5+")


def figure(metric: str, value: float | None) -> str:
    """
    >>> figure("f1", 0.49172), figure("tokens", 2987.1), figure("f1", None)
    ('0.4917', '2,987', 'not measured')
    """
    # The command line imports this module as it starts, and the suites are slow to import.
    from kgplatform.bench.suites import SUITES

    found = next(suite.metrics[metric] for suite in SUITES.values() if metric in suite.metrics)
    return NOT_MEASURED if value is None else found.format.format(value)
