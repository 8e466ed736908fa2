"""From what a user typed to concepts, and from concepts to a phrase."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from kgplatform.core.errors import DomainError, InputError, Problem
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.store.read.domain import Domain
from kgplatform.teach.course import course_of

_PROBLEMS_SHOWN = 10


class Resolver:
    """`notes` says what was matched, wherever that is not just what was typed."""

    def __init__(self, domain: Domain) -> None:
        self._course = domain.derived(course_of)
        self._linker = domain.derived(Linker)
        self.notes: list[str] = []

    def concepts(self, texts: Iterable[str]) -> list[str]:
        """The id for each name, id or `Name (#id)`. One error lists all that are unknown."""
        found, problems = [], []
        for text in texts:
            try:
                found.append(self.concept(text))
            except DomainError as error:
                problems.append(str(error))
        if len(problems) > _PROBLEMS_SHOWN:
            problems[_PROBLEMS_SHOWN:] = [f"... and {len(problems) - _PROBLEMS_SHOWN:,} more."]
        if problems:
            raise DomainError("\n".join(problems))
        return list(dict.fromkeys(found))

    def concepts_in(self, lines: Iterable[tuple[int | None, str]], path: Path) -> list[str]:
        """As `concepts`, for the numbered lines of a file."""
        found, problems = [], []
        for line, text in lines:
            try:
                found.append(self.concept(text))
            except DomainError as error:
                problems.append(Problem(path, line, str(error)))
        if problems:
            raise InputError(problems)
        return list(dict.fromkeys(found))

    def concept(self, text: str) -> str:
        text, concepts = str(text).strip(), self._course.concepts
        named = [node for node in self._linker.find(text) if node.id in concepts]
        if len(named) == 1:
            node = named[0]
        elif not named and text in concepts:
            node = concepts[text]
        else:
            node = self._linker.one(text)
        if node.id not in concepts:
            raise DomainError(f"{with_id(node)} is a {node.type}, and not a concept of the course.")
        if text.casefold() not in (node.name.casefold(), with_id(node).casefold(), f"#{node.id}"):
            self.notes.append(f"'{text}' was read as {node.name}.")
        return node.id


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
