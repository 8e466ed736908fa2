"""Resolves the names and ids that a user typed to the concepts of a course."""

from collections.abc import Iterable
from pathlib import Path

from kgplatform.core.errors import DomainError, InputError, Problem
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.store.read.domain import Domain
from kgplatform.teach.course import course_of
from kgplatform.teach.mastered_file import Line

_PROBLEMS_SHOWN = 10


class ConceptResolver:
    """Resolves names to concept ids. `notes` records each match that was not exact."""

    def __init__(self, domain: Domain) -> None:
        self._course = domain.derived(course_of)
        self._linker = domain.derived(Linker)
        self.notes: list[str] = []

    def concepts(self, texts: Iterable[str]) -> list[str]:
        """Return the id for each name, id or `Name (#id)`. One error lists all that are unknown."""
        found, failures = self._resolve_all(enumerate(texts))
        problems = [message for _, message in failures]
        if len(problems) > _PROBLEMS_SHOWN:
            problems[_PROBLEMS_SHOWN:] = [f"... and {len(problems) - _PROBLEMS_SHOWN:,} more."]
        if problems:
            raise DomainError("\n".join(problems))
        return found

    def concepts_in(self, lines: Iterable[Line], path: Path) -> list[str]:
        """Do the same for the numbered lines of a file. The error names each bad line."""
        found, failures = self._resolve_all(lines)
        if failures:
            raise InputError(Problem(path, line, message) for line, message in failures)
        return found

    def _resolve_all(self, lines: Iterable[Line]) -> tuple[list[str], list[Line]]:
        found, failures = [], []
        for line, text in lines:
            try:
                found.append(self._resolve(text))
            except DomainError as error:
                failures.append((line, str(error)))
        return list(dict.fromkeys(found)), failures

    def _resolve(self, text: str) -> str:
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
