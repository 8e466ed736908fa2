"""Which questions the model learns from, and which are held out to calibrate it."""

import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import Any

from training.examples import ROOT, Example, Examples, people
from training.notation import PhrasingFile

_HELD_OUT = {"sql": 0.07, "cypher": 0.12}
_HELD_OUT_WORDINGS = 0.02


def is_held_out(line: dict[str, Any]) -> bool:
    """Whole databases are held out and, for POLE, whole shapes of query."""
    if "sql" in line:
        return _share(line["domain"]) < _HELD_OUT["sql"]
    return _share(re.sub(r'"[^"]*"', "", line["cypher"])) < _HELD_OUT["cypher"]


def variant(examples: Examples, data: Path, number: int) -> Iterator[tuple[str, bool, Example]]:
    """Each example with its source and whether it is held out. Variants differ in their values."""
    random = Random(number)
    courses = sorted(path.name for path in (data / "ckg" / "domains").iterdir())
    for source in ("spider", "pole"):
        for line in people(data, source):
            if example := examples.from_people(line, random, rough=number % 2 == 1):
                yield source, is_held_out(line), example
    for file in phrasing_files():
        for meaning, wording in file.wordings:
            if example := examples.from_phrasing(file, meaning, wording, courses, random):
                yield file.name.partition("-")[0], _share(wording) < _HELD_OUT_WORDINGS, example


def phrasing_files() -> Iterator[PhrasingFile]:
    return map(PhrasingFile.read, sorted((ROOT / "training" / "phrasings").glob("*.txt")))


def _share(text: str) -> float:
    return int.from_bytes(sha256(text.encode()).digest()[:4]) / 2**32
