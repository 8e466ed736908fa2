"""Resolves the names and ids that a user typed to the concepts of a course."""

import re
from collections.abc import Iterable, Iterator, Mapping

from kgplatform.core.errors import DomainError, InputError, Problem
from kgplatform.course.course import course_of
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.plan.evidence import Node
from kgplatform.store.read.domain import Domain
from kgplatform.teach.grade_book import GradeBook
from kgplatform.teach.mastered_file import Line, Marked

_PROBLEMS_SHOWN = 10
# What a school's system adds to the name of a column: its number, its scale and its kind.
_REMARK = re.compile(r"\s*(\([^()]*\)|\[[^]]*\]|/\s*\d+|%)$")
_WORK = r"(quiz|test|exam|assignment|homework|score|mark|grade)"
_KIND_OF_WORK = re.compile(rf"^{_WORK} ?\d*\s*[:-]\s*|[\s_:-]+{_WORK}$", re.IGNORECASE)


class ConceptResolver:
    """Resolves names to concept ids. `notes` records each match that was not exact."""

    def __init__(self, domain: Domain) -> None:
        self._course = domain.derived(course_of)
        self._linker = domain.derived(Linker)
        self.notes: list[str] = []

    def concepts(self, texts: Iterable[str]) -> list[str]:
        """Return the id for each name, id or `Name (#id)`. One error lists all that are unknown."""
        found, failures = self._resolve_all(enumerate(texts))
        if failures:
            raise DomainError("\n".join(_first_few([message for _, message in failures])))
        return found

    def marks(self, marked: Marked) -> dict[str, bool]:
        """Resolve one student's file. The error for a plain list names each bad line."""
        book = marked.book
        if not marked.is_a_plain_list:
            return by_concept(marked.passed, self.marked_concepts(book, marked.passed))
        found, failures = self._resolve_all((book.lines[name], name) for name in marked.passed)
        if failures:
            raise InputError(Problem(book.path, line, message) for line, message in failures)
        return dict.fromkeys(found, True)

    def marked_concepts(self, book: GradeBook, names: Iterable[str]) -> dict[str, str]:
        """The concept for each name that surely is one. The others get a note.

        Such a file outlives changes to the course, so a name that is merely near is not taken.
        """
        found, unknown = {}, []
        for name in names:
            links = map(self._sure_link, dict.fromkeys([name, *_bare_names(name)]))
            nodes = next(filter(None, links), [])
            if len(nodes) == 1:
                found[name] = nodes[0].id
            else:
                choices = " or ".join(map(with_id, nodes))
                why = f"could be {choices}" if nodes else "is no concept of the course"
                message = f"'{name}' {why}, so it was left out."
                unknown.append(str(Problem(book.path, book.lines[name], message)))
        self.notes += [*book.notes, *_first_few(unknown)]
        return found

    def _sure_link(self, text: str) -> list[Node]:
        concepts = self._course.concepts
        nodes = [node for node in self._linker.link_closely(text).nodes if node.id in concepts]
        if not nodes and text in concepts:
            return [concepts[text]]
        if not nodes and (link := self._linker.link_loosely(text)).how == "spelling":
            nodes = [node for node in link.nodes if node.id in concepts]
            self.notes += [f"'{text}' was read as {nodes[0].name}."] if len(nodes) == 1 else []
        return nodes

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


def by_concept(passed: Mapping[str, bool], concepts: Mapping[str, str]) -> dict[str, bool]:
    return {concepts[name]: verdict for name, verdict in passed.items() if name in concepts}


def _bare_names(heading: str) -> Iterator[str]:
    """
    >>> list(_bare_names("Quiz: Limits (Real)"))
    ['Quiz: Limits', 'Limits']
    """
    yield (bare := _REMARK.sub("", heading))
    yield _KIND_OF_WORK.sub("", bare)


def _first_few(messages: list[str]) -> list[str]:
    more = len(messages) - _PROBLEMS_SHOWN
    return messages[:_PROBLEMS_SHOWN] + [f"... and {more:,} more."] * (more > 0)
