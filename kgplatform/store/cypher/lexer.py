"""Splits Cypher into tokens, so that nothing in a string, a name or a comment is taken for code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<space>      \s+ | //[^\r\n]* | /\*.*?\*/ )
      | (?P<quoted>     '(?:\\.|[^'\\])*' | "(?:\\.|[^"\\])*" | `(?:``|[^`])*` )
      | (?P<unclosed>   (?:['"`]|/\*).* )
      | (?P<parameter>  \$\w+ )
      | (?P<word>       [0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)? | \w+ )
      | (?P<symbol>     . )""",
    re.VERBOSE | re.DOTALL,
)


class Lexeme(NamedTuple):
    """`kind` is a group of the pattern above. Comments count as "space", and numbers as "word"."""

    kind: str
    text: str


def tokenize(query: str) -> Iterator[Lexeme]:
    """Any text can be split, and its tokens join up to that text again."""
    return (Lexeme(str(match.lastgroup), match[0]) for match in _TOKEN.finditer(query))


def statements(text: str) -> list[str]:
    """Split a script at its semicolons.

    >>> statements("RETURN ';'; RETURN 2; // done;")
    ["RETURN ';'", 'RETURN 2']
    """
    split: list[list[Lexeme]] = [[]]
    for token in tokenize(text):
        if token.text == ";":
            split.append([])
        else:
            split[-1].append(token)
    with_code = (tokens for tokens in split if any(token.kind != "space" for token in tokens))
    return ["".join(token.text for token in tokens).strip() for tokens in with_code]
