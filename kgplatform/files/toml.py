"""Parses TOML, with errors that name the line."""

import re
import tomllib
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.files.values import normal


def parse_toml(path: Path, text: str, fix: str = "Correct it there.") -> dict[str, Any]:
    try:
        return tomllib.loads(normal(text))
    except RecursionError as error:
        raise InputError.at(path, None, "is nested too deeply. Flatten it.") from error
    except ValueError as error:
        reason, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        number = int(line[1]) if line else len(text.splitlines())
        raise InputError.at(path, number, f"is not valid TOML: {reason}. {fix}") from error
