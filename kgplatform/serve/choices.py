"""Turns a declined answer's candidates into requests that settle it, and answers those."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar, cast

from kgplatform.answer.answer import Answer
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.language.linking.name_index import NameIndex
from kgplatform.plan.evidence import Evidence, Node
from kgplatform.retrievers import ckg
from kgplatform.retrievers.context import Context
from kgplatform.store.read.domain import Domain
from kgplatform.view.namesakes import distinctions

T = TypeVar("T")


@dataclass(frozen=True)
class Choice:
    """To take it, ask `question` with this `meant` and `reading`. `hint` tells namesakes apart."""

    label: str
    question: str
    hint: str = ""
    meant: tuple[str, ...] = ()
    reading: str | None = None


def choices_for(domain: Domain, answer: Answer, meant: Sequence[str]) -> list[Choice]:
    """A choice for each candidate. `meant` has the ids that earlier choices settled."""
    question, settled = answer.question, tuple(meant)
    if not (unclear := _place_of(answer.evidence.unclear, question)):
        return [Choice(each, question, meant=settled, reading=each) for each in answer.candidates]
    linker = domain.derived(Linker)
    by_id = {
        each: node
        for each in answer.candidates
        for node in linker.find(each)
        if each == with_id(node)
    }
    hints = distinctions(domain, by_id.values())

    def choice(name: str, *ids: str) -> Choice:
        reworded = f"{question[: unclear.start()]}{name}{question[unclear.end() :]}"
        return Choice(name, reworded, hints.get(ids[0], "") if ids else "", (*settled, *ids))

    return [
        choice(by_id[each].name, by_id[each].id) if each in by_id else choice(each)
        for each in answer.candidates
    ]


def retrieve(
    meant: Sequence[str], reading: str | None, question: str, context: Context
) -> Evidence:
    """Answer as `ckg` does, with the nodes `meant` for their names, and in the `reading` given."""
    if meant:
        context = Context(_SettledDomain(context.stored, meant), context.options, None)
    if reading is None:
        return ckg.retrieve(question, context)
    from kgplatform.language.reader.reader import readers

    reader = context.stored.derived(readers)(context.vocabulary)
    _, found = reader.read(question, context.options.previous, partial(ckg.run, context))
    chosen = (each.evidence for each in found if str(each.evidence.plan) == reading)
    # A reading is a sentence, so one that the reader did not offer can be asked as it stands.
    return next(chosen, None) or ckg.retrieve(reading, context)


def _place_of(words: str, question: str) -> re.Match[str] | None:
    """Where the words stand in the question, in any case and with any spacing.

    >>> _place_of("o'hare field", "Is O'Hare  Field near?")[0]
    "O'Hare  Field"
    """
    pattern = r"\s+".join(map(re.escape, words.split()))
    return re.search(rf"(?<![a-z]){pattern}(?![a-z])", question, re.IGNORECASE) if pattern else None


class _SettledDomain(Domain):
    """The same domain, in which the name of a node that is meant names no other."""

    def __init__(self, domain: Domain, meant: Sequence[str]) -> None:
        super().__init__(domain.database, domain.record)
        self.nodes, find = domain.nodes, domain.derived(Linker).nodes.find
        named = (
            node for each in meant if each in self.nodes for node in find(self.nodes[each].name)
        )
        self._linker = _LinkerWithout(self, {node for node in named if node.id not in meant})

    def derived(self, build: Callable[[Domain], T]) -> T:
        return cast(T, self._linker) if build is Linker else super().derived(build)


class _LinkerWithout(Linker):
    def __init__(self, domain: Domain, left_out: set[Node]) -> None:
        super().__init__(domain)
        self._kept = [node for node in domain.nodes.values() if node not in left_out]

    @cached_property
    def nodes(self) -> NameIndex[Node]:
        return NameIndex((node.name, node) for node in self._kept)

    def shortlist(self, texts: Iterable[str]) -> None:
        return None
