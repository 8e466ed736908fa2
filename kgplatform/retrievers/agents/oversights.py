"""Finds what a question has and a submitted plan lacks. A small model often stops a step early."""

from collections.abc import Iterator
from dataclasses import astuple

from kgplatform.plan import Plan, Table
from kgplatform.retrievers.hints import Hints
from kgplatform.retrievers.prompts import asks_how_many


def oversight(question: str, hints: Hints, submitted: Plan, searched: str) -> str:
    """A sentence on what was left out, if anything was. `searched` is what the agent sought."""
    used = set(_leaves(astuple(submitted)))
    unused = [
        phrase
        for phrase, meanings in hints.sure.items()
        if not any(str(m.value).casefold() in used for m in meanings)
        and phrase.casefold() not in used
    ]
    unused += [
        phrase
        for phrase in hints.unknown
        if phrase.casefold() not in used and phrase.casefold() not in searched.casefold()
    ]
    if unused:
        return f"This answer takes no account of {' or '.join(map(repr, unused))}."
    is_a_list = submitted.returns == "elements" and not isinstance(submitted.select, Table)
    if is_a_list and asks_how_many(question):
        return "This answer is a list, and the question asks for a count."
    return ""


def _leaves(part: object) -> Iterator[str]:
    if isinstance(part, tuple):
        for each in part:
            yield from _leaves(each)
    else:
        yield str(part).casefold()
