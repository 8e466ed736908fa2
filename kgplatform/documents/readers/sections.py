"""Gathers a document's headings and paragraphs into sections."""

from dataclasses import dataclass

# Every chunk under a heading carries it, so a longer one is whole only in the text.
_LONGEST_HEADING = 500


@dataclass(frozen=True)
class Section:
    """`text` starts with the section's own heading. `term` is what it defines, in a glossary."""

    headings: tuple[str, ...]
    text: str
    page: int | None = None
    term: str | None = None
    is_aside: bool = False


def superscript(text: str) -> str:
    """Write a superscript as plain text, so that ten cubed does not become 103.

    >>> superscript("3"), superscript("-2"), superscript("st")
    ('^3', '^-2', 'st')
    """
    return f"^{text}" if text.lstrip("+-\N{MINUS SIGN}")[:1].isdigit() else text


class Outline:
    """Builds sections from headings, paragraphs and page turns, given in reading order."""

    def __init__(self) -> None:
        self._sections: list[Section] = []
        self._headings: list[tuple[int, str]] = []
        self._title: list[str] = []
        self._paragraphs: list[str] = []
        self._page: int | None = None

    def heading(self, level: int, title: str) -> None:
        title = " ".join(title.split())
        if not title:
            return
        label = title if len(title) <= _LONGEST_HEADING else f"{title[:_LONGEST_HEADING]}..."
        # A heading with only subsections gets no section, but stays in their `headings`.
        if self._paragraphs or (self._title and not self._is_kept_above(level)):
            self._close()
        self._headings = [*(each for each in self._headings if each[0] < level), (level, label)]
        self._title = [title]

    def paragraph(self, text: str) -> None:
        if text.strip():
            self._paragraphs.append(text)

    def aside(self, text: str) -> None:
        """Add text that states no facts, as a section of its own under the present heading."""
        if self._paragraphs:
            self._close()
        self._paragraphs.append(text)
        self._close(is_aside=True)

    def turn_to(self, page: int) -> None:
        if self._paragraphs and page != self._page:
            self._close()
        self._page = page

    def sections(self) -> list[Section]:
        if self._title or self._paragraphs:
            self._close()
        return self._sections

    def _is_kept_above(self, level: int) -> bool:
        last_level, label = self._headings[-1]
        return last_level < level and [label] == self._title

    def _close(self, *, is_aside: bool = False) -> None:
        headings = tuple(title for _, title in self._headings)
        text = "\n\n".join([*self._title, *self._paragraphs])
        self._sections.append(Section(headings, text, self._page, is_aside=is_aside))
        self._title, self._paragraphs = [], []
