"""Reads Markdown and plain text. Below its headings the text stays as it was written."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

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
_ATTRIBUTES = re.compile(r"\{:?\s*[#.][^{}]*\}$")
_LINK_TARGET = re.compile(r"(?<![\w\]`])!?\[([^\[\]\n]+)\]\((?=[^()\s]*[/#.])[^()\s]*+\)")
_LONGEST_TITLE_SOURCE = 2_000
# Only titles need the markup within a line, and parsing it takes most of the time.
_BLOCKS, _INLINE = MarkdownIt("commonmark").disable("inline"), MarkdownIt("commonmark")


def read(path: Path, data: bytes) -> list[Section]:
    return _sections(_FRONT_MATTER.sub("", text_of(path, data)), is_markdown=True)


def read_plain(path: Path, data: bytes) -> list[Section]:
    """Find Markdown's headings in plain text, and treat nothing else in it as markup."""
    return _sections(text_of(path, data).replace("\f", "\n\n"), is_markdown=False)


def _sections(text: str, *, is_markdown: bool) -> list[Section]:
    lines, outline, done = text.split("\n"), Outline(), 0
    tokens = _BLOCKS.parse(text)
    for index, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        start, end = token.map
        outline.paragraph("\n".join(lines[done:start]))
        block, done = "\n".join(lines[start:end]), end
        if token.type == "heading_open" and end - start <= 2:
            outline.heading(int(token.tag[1:]), _title(tokens[index + 1].content))
        elif is_markdown and token.type == "html_block":
            outline.paragraph(_MARKUP.sub("", block))
        elif is_markdown and token.type not in ("fence", "code_block", "hr"):
            outline.paragraph(_LINK_TARGET.sub(r"\1", block))
        elif token.type != "hr":
            outline.paragraph(block)
    outline.paragraph("\n".join(lines[done:]))
    return outline.sections()


def _title(source: str) -> str:
    if len(source) > _LONGEST_TITLE_SOURCE:
        return source
    (inline,) = _INLINE.parseInline(source)
    parts = (child.content for child in inline.children or () if child.type != "html_inline")
    return _ATTRIBUTES.sub("", "".join(parts))
