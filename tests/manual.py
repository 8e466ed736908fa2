"""Finds the code blocks of the manual, and the commands in them."""

import re
import shlex
from dataclasses import dataclass

from markdown_it import MarkdownIt

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXT = {page.name: page.read_text(encoding="utf-8") for page in PAGES}
SHELLS = ("sh", "bash", "shell", "console")


@dataclass(frozen=True)
class Command:
    """`shown` is the output that the page prints under it."""

    text: str
    shown: str = ""

    @property
    def words(self):
        return shlex.split(self.text, comments=True)

    @property
    def is_plain_kg(self):
        """Whether it can run without a shell."""
        unquoted = re.sub(r"'[^']*'|\"[^\"$`]*\"|\s#.*", "", self.text)
        return self.text.startswith("kg ") and not re.search(r"[|&;<>$`*~]", unquoted)


@dataclass(frozen=True)
class Block:
    """`needs` comes from a `<!-- needs: WHAT -->` on the line before."""

    place: str
    language: str
    code: str
    needs: str | None

    def commands(self):
        code = re.sub(r"\\\n\s*", "", self.code) if self.language in SHELLS else ""
        if self.language == "console":
            steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE)
            return [Command(*step) for step in steps]
        with_here_document = r".*<< *'?(\w+)'?.*\n(?:.*\n)*?\1$"
        lines = re.finditer(rf"^(?:{with_here_document}|[^#\s].*)", code, re.MULTILINE)
        return [Command(line[0]) for line in lines]


def blocks(name):
    lines = TEXT[name].splitlines()
    for token in MarkdownIt().parse(TEXT[name]):
        if token.type in ("fence", "code_block"):
            start = token.map[0]
            marker = re.fullmatch(r"\s*<!-- needs: (.+) -->", lines[start - 1])
            yield Block(f"{name}:{start + 1}", token.info, token.content, marker and marker[1])


def mentions(name):
    """The `kg` commands in a page's sentences and tables."""
    spans = (span for token in MarkdownIt().parse(TEXT[name]) for span in token.children or ())
    return [s.content for s in spans if s.type == "code_inline" and s.content.startswith("kg ")]
