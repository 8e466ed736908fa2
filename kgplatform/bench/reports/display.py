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
    if value is None:
        return NOT_MEASURED
    if metric in ("tokens", "token_breakeven") or metric.endswith(("bytes", "texts")):
        return f"{value:,.0f}"
    if metric.startswith("cost_per_1000"):
        return f"${value:.2f}"
    if metric == "cost_per_correct_answer":
        return f"${value:.6f}"
    return f"{value:.6f}" if metric == "reasoning_density" else f"{value:.4f}"
