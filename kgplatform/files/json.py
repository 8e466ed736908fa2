"""Reads JSON whose objects remember their line, so that an error can name it."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kgplatform.core import limits
from kgplatform.core.errors import InputError
from kgplatform.files.text import read_code

_NOT_SPACE = re.compile(r"\S")
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|([\[\]{}])')


class JsonObject(dict[str, Any]):
    line: int


def read_json(path: Path) -> Any:
    return only_value(path, list(json_values(path, read_code(path))))


def only_value(path: Path, values: list[tuple[int, Any]]) -> Any:
    match values:
        case []:
            raise InputError.at(path, None, "is empty. Save it again.")
        case [(_, value)]:
            return value
        case several:
            message = "a second JSON value starts here. Put them all in one list, or keep one."
            raise InputError.at(path, several[1][0], message)


def json_values(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Yields each top-level value after its line number. JSON lines have several."""
    line, start, end = 1, 0, 0
    while first := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, first.start())
        start = first.start()
        value, end = _decode(path, text, start, line)
        yield line, value


def _decode(path: Path, text: str, start: int, line: int) -> tuple[Any, int]:
    """Returns the value that begins at the offset `start`, and the offset where it ends."""
    lines = _object_lines(path, text, start, line)

    def to_object(pairs: list[tuple[str, Any]]) -> JsonObject:
        result = JsonObject(pairs)
        result.line = next(lines)
        if len(result) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise InputError.at(path, result.line, f"the key '{key}' is there twice. Keep one.")
        return result

    decoder = json.JSONDecoder(object_pairs_hook=to_object, strict=False)
    try:
        value, end = decoder.raw_decode(text, start)
        list(lines)  # This checks the nesting of any lists after the last object.
        if re.search(r"\\u[dD][89a-fA-F]", text[start:end]):
            json.dumps(value, ensure_ascii=False).encode()  # A lone surrogate cannot be stored.
    except RecursionError:
        list(_object_lines(path, text, start, line))  # This raises the error that has the line.
        raise
    except json.JSONDecodeError as error:
        raise _syntax_error(path, error) from error
    except ValueError as error:
        raise InputError.at(path, line, f"this is not valid JSON: {error}") from error
    return value, end


def _object_lines(path: Path, text: str, start: int, line: int) -> Iterator[int]:
    """Yields the first line of each object as it closes, which is when `json` builds it."""
    open_lines: list[int] = []
    for token in _STRING_OR_BRACKET.finditer(text, start) if text[start] in "[{" else ():
        if not (bracket := token[1]):
            continue
        line += text.count("\n", start, token.start())
        start = token.start()
        if bracket == "}":
            yield open_lines.pop()
        elif bracket == "]":
            open_lines.pop()
        else:
            open_lines.append(line)
        if not open_lines:
            return
        if len(open_lines) > limits.NESTING:
            message = f"is nested too deeply: the limit is {limits.NESTING} levels. Flatten it."
            raise InputError.at(path, line, message)


def _syntax_error(path: Path, error: json.JSONDecodeError) -> InputError:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 2]
    line, fix = error.lineno, "Correct it there."
    if not after:
        line, fix = before.count("\n") + 1, "It ends too early: is a bracket missing?"
    elif before.endswith(",") and after[0] in "]}":
        fix = "Remove the comma after the last item."
    elif after in ("//", "/*"):
        fix = "Remove the comment."
    message = f"this is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}."
    return InputError.at(path, line, f"{message} {fix}")
