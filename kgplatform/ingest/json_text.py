"""Reads JSON whose objects remember their line, so that an error can name it."""

import json
import json.decoder
import json.scanner
import re
from bisect import bisect_left
from collections import Counter
from pathlib import Path
from typing import Any

from kgplatform.errors import InputError
from kgplatform.ingest.text import read_text


class JsonObject(dict[str, Any]):
    line: int


def read_json(path: Path) -> Any:
    return parse_json(path, read_text(path))


def read_json_lines(path: Path) -> list[JsonObject]:
    """The objects of a file with one on each line, or with one list of them."""
    text = read_text(path)
    values: list[tuple[int | None, Any]]
    if text.lstrip().startswith("["):
        values = [(None, value) for value in parse_json(path, text)]
    else:
        lines = enumerate(text.split("\n"), start=1)
        values = [(n, parse_json(path, line, n)) for n, line in lines if line.strip()]
    for line, value in values:
        if not isinstance(value, JsonObject):
            raise InputError.at(path, line, 'expected an object, such as {"question": "..."}.')
    return [value for _, value in values]


def parse_json(path: Path, text: str, first_line: int = 1) -> Any:
    line_ends = [match.start() for match in re.finditer("\n", text)]

    def parse_object(text_and_offset: tuple[str, int], *rest: Any) -> tuple[JsonObject, int]:
        pairs, end = json.decoder.JSONObject(text_and_offset, *rest)  # type: ignore[attr-defined]
        parsed = JsonObject(pairs)
        parsed.line = first_line + bisect_left(line_ends, text_and_offset[1] - 1)
        if len(parsed) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise InputError.at(path, parsed.line, f"the key '{key}' is there twice. Keep one.")
        return parsed, end

    # Only the pure-Python scanner lets the parser of objects be replaced.
    decoder: Any = json.JSONDecoder(object_pairs_hook=list, strict=False)
    decoder.parse_object = parse_object
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        value = decoder.decode(text)
        if re.search(r"\\u[dD][89a-fA-F]", text):
            json.dumps(value, ensure_ascii=False).encode()  # Half a character cannot be stored.
    except json.JSONDecodeError as error:
        message = f"this is not valid JSON: {error.msg} at column {error.colno}. Correct it there."
        raise InputError.at(path, first_line + error.lineno - 1, message) from error
    except RecursionError as error:
        raise InputError.at(path, first_line, "is nested too deeply. Flatten it.") from error
    except ValueError as error:
        raise InputError.at(path, first_line, f"this is not valid JSON: {error}") from error
    return value
