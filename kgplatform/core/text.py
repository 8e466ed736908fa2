"""Documents, their chunks, and communities of entities: the text that goes with a graph."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

HEADING_SEPARATOR = " > "
# Opens or closes a block of code.
FENCE = r"^[ \t]*(?:```|~~~)"
# Marks the nodes and edges that a model drew from text, and lists the chunks that state them.
EXTRACTED, CHUNKS = "extracted", "chunks"
# Marks what rules found in the text, and no model did. Its one type of edge says only that a
# sentence names both ends.
BY_RULE, MENTIONED_WITH = "by_rule", "MENTIONED_WITH"
# Lists the chunks that are about a node.
SUBJECT_OF = "subject_of"
# Not "Entity", or a question about entities would be taken to mean only these.
UNTYPED = "Untyped"
IMPORTED = "imported"


@dataclass(frozen=True, kw_only=True)
class Chunk:
    """`source` names its document. `term` is what it defines, if it is an entry of a glossary.

    `mentions` has the ids of the domain's nodes that it names, once it is stored. An aside, such as
    the specification of a drawing, can be found but states no facts.
    """

    id: str
    source: str
    position: int
    text: str
    heading: str = ""
    page: int | None = None
    term: str | None = None
    is_aside: bool = False
    mentions: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        """Its own heading, without those above."""
        return self.heading.rpartition(HEADING_SEPARATOR)[2].replace("\xa0", " ")


@dataclass(frozen=True)
class Document:
    """A file's chunks. A document that came with an imported graph has no `path`."""

    name: str
    path: str | None
    digest: str
    chunks: tuple[Chunk, ...]


@dataclass(frozen=True, kw_only=True)
class Community:
    """Level 0 is the coarsest. With no `written_by`, the report is a plain list of its facts."""

    id: str
    level: int
    parent: str | None = None
    members: list[str]
    title: str
    summary: str
    report: str
    written_by: str | None = None


@dataclass(frozen=True)
class ImportedText:
    """The documents and communities that came with a graph that another tool extracted."""

    documents: list[Document] = field(default_factory=list)
    communities: list[Community] = field(default_factory=list)


def content_id(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def heading_path(headings: Iterable[str]) -> str:
    """Join headings, outermost first. A title such as "If x > 0" gets no-break spaces to stay one.

    >>> heading_path(["Signs", "If x > 0"]).split(HEADING_SEPARATOR)
    ['Signs', 'If x\\xa0>\\xa00']
    """
    return HEADING_SEPARATOR.join(each.replace(HEADING_SEPARATOR, "\xa0>\xa0") for each in headings)


def profile_id(entity: str) -> str:
    """A profile is an entity's name and description, kept with the text to be searched."""
    return f"profile-{entity}"


def entity_of(profile: str) -> str:
    return profile.removeprefix(profile_id(""))


def reading_order(name: str) -> list[str]:
    """
    >>> sorted(["ch10.md", "Ch2.md"], key=reading_order)
    ['Ch2.md', 'ch10.md']
    """
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]
