"""Reads JSON whose objects remember their line, so that an error can name it."""

import json
import json.decoder
import json.scanner
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from kgplatform.core import limits
from kgplatform.core.errors import InputError
from kgplatform.files.text import read_code

_SPACE = re.compile(r"\s*")
# The text, and the offset just past an opening bracket.
_Place = tuple[str, int]


class JsonObject(dict[str, Any]):
    line: int


def read_json(path: Path) -> Any:
    match list(json_values(path, read_code(path))):
        case []:
            raise InputError.at(path, None, "is empty. Save it again.")
        case [(_, value)]:
            return value
        case several:
            message = "a second JSON value starts here. Put them all in one list, or keep one."
            raise InputError.at(path, several[1][0], message)


def json_values(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Each value with its line: one, or several in a row as in JSON lines."""
    decoder, offset = _Decoder(path, text), 0
    while (start := _past_space(text, offset)) < len(text):
        line = decoder.line_at(start)
        try:
            value, offset = decoder.raw_decode(text, start)
            if re.search(r"\\u[dD][89a-fA-F]", text[start:offset]):
                json.dumps(value, ensure_ascii=False).encode()  # Half a character cannot be stored.
        except json.JSONDecodeError as error:
            raise _invalid(path, error) from error
        except ValueError as error:
            raise InputError.at(path, line, f"this is not valid JSON: {error}") from error
        yield line, value


def _past_space(text: str, offset: int) -> int:
    space = _SPACE.match(text, offset)
    return space.end() if space else offset


def _invalid(path: Path, error: json.JSONDecodeError) -> InputError:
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


class _Decoder(json.JSONDecoder):
    def __init__(self, path: Path, text: str) -> None:
        super().__init__(object_pairs_hook=list, strict=False)
        self._path, self._depth = path, 0
        self._line_ends = [match.start() for match in re.finditer("\n", text)]
        # Only the pure-Python scanner lets the parsers of objects and lists be replaced.
        self.parse_object = self._nesting(self._object)
        self.parse_array = self._nesting(json.decoder.JSONArray)  # type: ignore[attr-defined]
        self.scan_once = json.scanner.py_make_scanner(self)  # type: ignore[attr-defined]

    def line_at(self, offset: int) -> int:
        return 1 + bisect_left(self._line_ends, offset)

    def _nesting(self, parse: Callable[..., Any]) -> Callable[..., Any]:
        def one_level_down(place: _Place, *rest: Any) -> Any:
            if self._depth == limits.NESTING:
                message = f"is nested too deeply: the limit is {limits.NESTING} levels. Flatten it."
                raise InputError.at(self._path, self.line_at(place[1] - 1), message)
            self._depth += 1
            parsed = parse(place, *rest)
            self._depth -= 1
            return parsed

        return one_level_down

    def _object(self, place: _Place, *rest: Any) -> tuple[JsonObject, int]:
        pairs, end = json.decoder.JSONObject(place, *rest)  # type: ignore[attr-defined]
        parsed = JsonObject(pairs)
        parsed.line = self.line_at(place[1] - 1)
        if len(parsed) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            message = f"the key '{key}' is there twice. Keep one."
            raise InputError.at(self._path, parsed.line, message)
        return parsed, end
