"""Which questions the model learns from, and which are held out to calibrate it."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import Any

from kgplatform.language.english import dictionary
from training.examples import ROOT, Example, Examples, people
from training.notation import PhrasingFile

_HELD_OUT = {"sql": 0.07, "cypher": 0.12}
_HELD_OUT_WORDINGS = 0.02
_NO_SLIP = 20  # A spelling that comes up this often is meant, as "prereqs" is.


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


def word_sets(data: Path) -> Iterator[tuple[bool, set[str]]]:
    """The words of each question that is trained on, with whether it can be answered."""
    lines = (line for source in ("spider", "pole") for line in people(data, source))
    texts = [("", line["question"]) for line in lines if not is_held_out(line)]
    for meaning, text in (*texts, *(each for file in phrasing_files() for each in file.wordings)):
        yield meaning != "decline", set(re.findall(r"[a-z]+", re.sub(r"\{\w+\}", "", text).lower()))


def known_words(data: Path, english: Container[str]) -> list[str]:
    """The rightly spelt words of those questions, the commonest first."""
    counts = Counter(word for _, words in word_sets(data) for word in sorted(words))
    return [
        word
        for word, count in counts.most_common()
        if count >= _NO_SLIP or (count > 2 and (word in english or dictionary.entries(word)))
    ]


def phrasing_files() -> Iterator[PhrasingFile]:
    return map(PhrasingFile.read, sorted((ROOT / "training" / "phrasings").glob("*.txt")))


def _share(text: str) -> float:
    return int.from_bytes(sha256(text.encode()).digest()[:4]) / 2**32
