"""Reads Markdown and plain text. Below its headings the text stays as it was written."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from kgplatform.documents.readers.html import add_page
from kgplatform.documents.readers.sections import Outline, Section
from kgplatform.files.text import text_of

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+:).*?\n(---|\.\.\.)[ \t]*(\n|\Z)", re.DOTALL)
# Each of these runs to the end of its block if it is left open, as it does in a browser.
_MARKUP = re.compile(
    r"<!--.*?(-->|\Z)|<(script|style)\b.*?(</\2>|\Z)"
    r"|</?(a|b|br|center|details|div|em|figcaption|figure|i|iframe|img|input|label|li|ol|p|span"
    r"|strong|summary|ul)(\s[^<>]*)?/?>",
    re.DOTALL | re.IGNORECASE,
)
_STRUCTURE = re.compile(r"<(table|h[1-6])[\s>]", re.IGNORECASE)
_TABLE_TAG = re.compile(r"<(/?)table\b", re.IGNORECASE)
_DETAILS = re.compile(r"<details\b.*?</details>.*?$", re.IGNORECASE | re.DOTALL | re.MULTILINE)
# Folded text that tells an artist or a program what to draw.
_SPECIFICATION = re.compile(
    r"<details\b[^>]*+>\s*+<summary>(image (description|prompt)\b|[^\n]*+\n\W*+type\W{0,2}:"
    r"[\w *-]{0,40}\b(diagram|microsim|chart|infographic|graph|timeline|map|workflow|table)\b)",
    re.IGNORECASE,
)
_MOST_SPECIFICATION_LINES = 400
_ATTRIBUTES = re.compile(r"\{:?\s*[#.][^{}]*\}$")
_LINK_TARGET = re.compile(r"(?<![\w\]`])!?\[([^\[\]\n]+)\]\((?=[^()\s]*[/#.])[^()\s]*+\)")
_LONGEST_TITLE_SOURCE = 2_000
_LONGEST_SENTENCE_TITLE = 200
# Only titles need the markup within a line, and parsing it takes most of the time.
_BLOCKS, _INLINE = MarkdownIt("commonmark").disable("inline"), MarkdownIt("commonmark")


def read(path: Path, data: bytes) -> list[Section]:
    return _sections(path, _FRONT_MATTER.sub("", text_of(path, data)), is_markdown=True)


def read_plain(path: Path, data: bytes) -> list[Section]:
    """Find Markdown's headings in plain text, and treat nothing else in it as markup."""
    return _sections(path, text_of(path, data).replace("\f", "\n\n"), is_markdown=False)


def _sections(path: Path, text: str, *, is_markdown: bool) -> list[Section]:
    lines, outline, done = text.split("\n"), Outline(), 0
    tokens = _BLOCKS.parse(text)
    for index, token in enumerate(tokens):
        if token.level or not token.map or token.map[1] <= done:
            continue
        start, end = max(token.map[0], done), token.map[1]
        is_html = is_markdown and token.type == "html_block"
        if is_html and (folded := _specification(lines, start)):
            outline.paragraph("\n".join(lines[done:start]))
            outline.aside(_MARKUP.sub("", folded).strip())
            done = start + folded.count("\n") + 1
            continue
        if is_html:
            end = _end_of_tables(lines, start, end)
        outline.paragraph("\n".join(lines[done:start]))
        block, done = "\n".join(lines[start:end]), end
        if token.type == "heading_open" and _is_heading(token.markup, block, is_markdown):
            outline.heading(int(token.tag[1:]), _title(tokens[index + 1].content))
        elif is_html and _STRUCTURE.search(_MARKUP.sub("", block)):
            add_page(outline, path, block)
        elif is_html:
            outline.paragraph(_MARKUP.sub("", block))
        elif is_markdown and token.type not in ("fence", "code_block", "hr"):
            outline.paragraph(_LINK_TARGET.sub(r"\1", block))
        elif token.type != "hr":
            outline.paragraph(block)
    outline.paragraph("\n".join(lines[done:]))
    return outline.sections()


def _specification(lines: list[str], start: int) -> str:
    """The block that starts at this line, if it specifies a drawing."""
    if not lines[start].lstrip().lower().startswith("<details"):
        return ""
    ahead = "\n".join(lines[start : start + _MOST_SPECIFICATION_LINES]).lstrip()
    block = _SPECIFICATION.match(ahead) and _DETAILS.match(ahead)
    return block[0] if block else ""


def _is_heading(markup: str, block: str, is_markdown: bool) -> bool:
    """A line of dashes under a paragraph is mostly meant as a rule, and not as an underline."""
    if markup.startswith("#") or (is_markdown and markup == "="):
        return True
    title = block.rpartition("\n")[0].rstrip()
    return "\n" not in title and not (len(title) > _LONGEST_SENTENCE_TITLE and title.endswith("."))


def _end_of_tables(lines: list[str], start: int, end: int) -> int:
    """Markdown ends a block of HTML at a blank line, even in the middle of a table."""
    depth = 0
    for index in range(start, len(lines)):
        depth += sum(-1 if slash else 1 for slash in _TABLE_TAG.findall(lines[index]))
        if index >= end - 1 and depth <= 0:
            return index + 1
        if index >= end and lines[index].startswith(("#", "<table")):  # It was left open.
            break
    return end


def _title(source: str) -> str:
    if len(source) > _LONGEST_TITLE_SOURCE:
        return source
    (inline,) = _INLINE.parseInline(source)
    parts = (child for child in inline.children or () if child.type != "html_inline")
    text = "".join(" " if part.type.endswith("break") else part.content for part in parts)
    return _ATTRIBUTES.sub("", text)
