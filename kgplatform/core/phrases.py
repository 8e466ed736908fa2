"""Puts counts and lists of names into English, and tidies and splits short texts."""

import re
from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 4) -> str:
    """
    >>> listed(["Limit"]), listed(["Limit", "Slope"]), listed(list("ABCDEF"))
    ('Limit', 'Limit and Slope', 'A, B, C and 3 more')
    """
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "stage"), counted(1200, "concept")
    ('1 stage', '1,200 concepts')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def words_of(phrase: str) -> list[str]:
    """
    >>> words_of("wasBorn_in")
    ['was', 'born', 'in']
    """
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", phrase).lower())


def one_line(text: str) -> str:
    """The text with one space for each run of spaces and unprintable characters."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else " " for char in text)
    return " ".join(text.split())
