"""Reads from syntax which way a question about a learning graph runs, where syntax is plain.

A classifier of n-grams confuses "what needs A" with "what does A need" in phrasings that it has
not seen. These rules look only at the words that touch a name, and veto the frames that run the
other way.
"""

import re
from collections.abc import Sequence
from functools import cache

from kgplatform.language.planner.tokens import english

_OPPOSITES = {
    "prerequisites": ("dependents", "first_before_second"),
    "dependents": ("prerequisites", "second_before_first"),
}
_JOINED = re.compile(r"(?:(?:BOTH|OR) )?A (?:AND|OR) (?:OF |FOR |BY )?B\b(?: BOTH)?")


def vetoed(tags: Sequence[str]) -> tuple[str, ...]:
    """The endings of the frames that run against the wording.

    >>> vetoed(["WHAT", "NEED", "A"]), vetoed(["WHAT", "BE", "A"])
    (('prerequisites', 'second_before_first'), ())
    """
    text = _JOINED.sub("A", " ".join(tags))
    if not re.search(r"\bB\b", text):
        text = re.sub(r"(?<=[.,] )(.*?)\bIT\b(?! (PREREQUISITE|DEPENDENT))", r"\1A", text)
    ways = {way for way, pattern in _patterns().items() if pattern.search(f" {text} ")}
    return _OPPOSITES[ways.pop()] if len(ways) == 1 else ()


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {
        way: re.compile("|".join(f" {line} " for line in lines.strip().splitlines()))
        for way, lines in english("course_frames")["directions"].items()
    }
