"""Writes names and values into Cypher so that they stay names and values."""

import json
import math
import re
from collections.abc import Mapping
from datetime import date, datetime

from kgplatform.evidence import Cypher

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_NAME_OR_PARAMETER = re.compile(r"`[^`]*`|'[^']*'|\$(\w+)")


def quoted(name: str) -> str:
    """A label, relationship type or property key.

    >>> quoted("Gene"), quoted("Side Effect"), quoted("a`b")
    ('Gene', '`Side Effect`', '`a``b`')
    """
    if _PLAIN_NAME.fullmatch(name):
        return name
    # Cypher expands \\uXXXX before it parses, so an unescaped backslash could spell a backtick.
    escaped = re.sub(r"[\\\n\r]", lambda match: f"\\u{ord(match[0]):04X}", name)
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
            return f'{"datetime" if value.tzinfo else "localdatetime"}("{value.isoformat()}")'
        case date():
            return f'date("{value.isoformat()}")'
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
        case Mapping():
            return "{" + ", ".join(f"{quoted(k)}: {literal(v)}" for k, v in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def pasteable(cypher: Cypher) -> str:
    """The statement with its parameters written in, for any console."""

    def replace(match: re.Match[str]) -> str:
        return literal(cypher.parameters[match[1]]) if match[1] else match[0]

    return _NAME_OR_PARAMETER.sub(replace, cypher.query) + ";"
