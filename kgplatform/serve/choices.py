"""Turns a declined answer's candidates into requests that settle it, and answers those."""

import re
from dataclasses import dataclass
from functools import partial

from kgplatform.answer.answer import Answer
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers import ckg
from kgplatform.retrievers.context import Context
from kgplatform.store.read.domain import Domain
from kgplatform.view.namesakes import distinctions


@dataclass(frozen=True)
class Choice:
    """To take it, ask `question` with this `reading`. `hint` tells namesakes apart."""

    label: str
    question: str
    hint: str = ""
    reading: str | None = None


def choices_for(domain: Domain, answer: Answer) -> list[Choice]:
    """A choice for each candidate."""
    question, candidates = answer.question, answer.candidates
    if not (unclear := _place_of(answer.evidence.unclear, question)):
        return [Choice(each, question, reading=each) for each in candidates]
    find = domain.derived(Linker).find
    namesakes = {each: node for each in candidates for node in find(each) if each == with_id(node)}
    hints = distinctions(domain, namesakes.values())

    def choice(candidate: str) -> Choice:
        reworded = f"{question[: unclear.start()]}{candidate}{question[unclear.end() :]}"
        if node := namesakes.get(candidate):
            return Choice(node.name, reworded, hints.get(node.id, ""))
        return Choice(candidate, reworded)

    return list(map(choice, candidates))


def retrieve(reading: str, question: str, context: Context) -> Evidence:
    """Answer as `ckg` does, in the `reading` given, if that is one of its candidates."""
    from kgplatform.language.reader.reader import readers

    if reading not in (plain := ckg.retrieve(question, context)).candidates:
        return plain
    reader = context.stored.derived(readers)(context.vocabulary)
    _, found = reader.read(question, context.options.previous, partial(ckg.run, context))
    chosen = (each.evidence for each in found if str(each.evidence.plan) == reading)
    # A reading is a sentence, so one that the reader did not offer can be asked as it stands.
    return next(chosen, None) or ckg.retrieve(reading, context)


def _place_of(words: str, question: str) -> re.Match[str] | None:
    """Where the words stand with no id after them, in any case and with any spacing.

    >>> _place_of("o'hare field", "Is O'Hare Field (#2) near O'Hare  Field?")[0]
    "O'Hare  Field"
    """
    spelt = r"\s+".join(map(re.escape, words.split()))
    pattern = rf"(?<![a-z]){spelt}(?![a-z]|\s*\(#)"
    return re.search(pattern, question, re.IGNORECASE) if spelt else None
