"""Resolves the names and ids that a user typed to the concepts of a course."""

import re
from collections.abc import Iterable, Iterator

from kgplatform.core.errors import DomainError, InputError, Problem
from kgplatform.course.course import course_of
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.plan.evidence import Node
from kgplatform.store.read.domain import Domain
from kgplatform.teach.grade_book import Passed
from kgplatform.teach.mastered_file import Line, Marks

_PROBLEMS_SHOWN = 10
# What a school's system adds to the name of a column: its number, its scale and its kind.
_REMARK = re.compile(
    r"\s*(\((\d+|real|percent(age)?|letter|%|(/|out of |max )\d+|\d+ ?(pts|points|marks))\)"
    r"|\[total pts:.*|/\s*\d+|%)$",
    re.IGNORECASE,
)
_KIND_OF_WORK = re.compile(
    r"^(quiz|test|exam|assignment|homework) ?\d*\s*[:-]\s*|[\s_:-]+(quiz|homework|mark|grade)$",
    re.IGNORECASE,
)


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
        return list(dict.fromkeys(found.values()))

    def passed(self, files: Iterable[Marks]) -> Passed:
        """Each student's marks, by the ids of the concepts."""
        found: Passed = {}
        for each in files:
            concepts = self._listed(each) if each.is_a_list else self._marked(each)
            for student, own in each.passed(concepts).items():
                found.setdefault(student, {}).update(own)
            self.notes += each.notes
        return found

    def _listed(self, file: Marks) -> dict[str, str]:
        found, failures = self._resolve_all((line, name) for name, line in file.names.items())
        if failures:
            raise InputError(Problem(file.path, line, message) for line, message in failures)
        return found

    def _marked(self, file: Marks) -> dict[str, str]:
        """The concept for each name that surely is one. The others get a note.

        Such a file outlives changes to the course, so a name that is merely near is not taken.
        """
        found, unknown = {}, []
        for name, line in file.names.items():
            links = map(self._sure_link, dict.fromkeys([name, *_bare_names(name)]))
            nodes: list[Node] = next(filter(None, links), [])
            if len(nodes) == 1:
                found[name] = nodes[0].id
            else:
                choices = " or ".join(map(with_id, nodes))
                why = f"could be {choices}" if nodes else "is no concept of the course"
                unknown.append(
                    str(Problem(file.path, line, f"'{name}' {why}, so it was left out."))
                )
        self.notes += _first_few(unknown)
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

    def _resolve_all(self, lines: Iterable[Line]) -> tuple[dict[str, str], list[Line]]:
        found, failures = {}, []
        for line, text in lines:
            try:
                found[text] = self._resolve(text)
            except DomainError as error:
                failures.append((line, str(error)))
        return found, failures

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
