"""Writes names and values into Cypher so that they stay names and values."""

import json
import math
import re
from collections.abc import Mapping
from datetime import date, datetime, time

from kgplatform.core.temporal import iso_text
from kgplatform.plan.evidence import Cypher
from kgplatform.store.cypher.lexer import tokenize

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# Python takes all these for the end of a line, so indenting a query would put spaces after them.
_LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_ESCAPES = {ord(character): f"\\u{ord(character):04X}" for character in _LINE_ENDS}


def quoted(name: str) -> str:
    """A label, relationship type or property key.

    >>> quoted("Gene"), quoted("Side Effect"), quoted("a`b")
    ('Gene', '`Side Effect`', '`a``b`')
    """
    if _PLAIN_NAME.fullmatch(name):
        return name
    # Cypher expands \\uXXXX before it parses, so an unescaped backslash could spell a backtick.
    escaped = name.replace("\\", "\\u005C").translate(_ESCAPES)
    return "`" + escaped.replace("`", "``") + "`"


def literal(value: object) -> str:
    """
    >>> literal({"ids": ["1", 2], "since": date(2020, 1, 31)})
    '{ids: ["1", 2], since: date("2020-01-31")}'
    """
    match value:
        case float() if not math.isfinite(value):
            return json.dumps(value)
        case float():
            return repr(value).replace("e+", "e")
        case datetime():
            return f'{"datetime" if value.tzinfo else "localdatetime"}("{iso_text(value)}")'
        case time():
            return f'{"time" if value.tzinfo else "localtime"}("{value.isoformat()}")'
        case date():
            return f'date("{value.isoformat()}")'
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
        case Mapping():
            return "{" + ", ".join(f"{quoted(k)}: {literal(v)}" for k, v in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False).translate(_ESCAPES)


def inline_parameters(query: str, values: Mapping[str, object]) -> str:
    """The query with these parameters written in as literals. Any others stay as they are.

    >>> inline_parameters("RETURN $a, '$a', $b // $a", {"a": [1]})
    "RETURN [1], '$a', $b // $a"
    """
    return "".join(
        literal(values[text[1:]]) if kind == "parameter" and text[1:] in values else text
        for kind, text in tokenize(query)
    )


def pasteable(cypher: Cypher) -> str:
    """The statement with its parameters written in, for any console."""
    return inline_parameters(cypher.query, cypher.parameters) + ";"
