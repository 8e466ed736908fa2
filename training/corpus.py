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
_IN_FOCUS, _OUT_OF_FOCUS = 3, 0.4
_NO_SLIP = 20  # A spelling that comes up this often is meant, as "prereqs" is.


def is_held_out(line: dict[str, Any]) -> bool:
    """Whole databases are held out and, for POLE, whole shapes of query."""
    if "sql" in line:
        return _share(line["domain"]) < _HELD_OUT["sql"]
    return _share(re.sub(r'"[^"]*"', "", line["cypher"])) < _HELD_OUT["cypher"]


def variant(
    examples: Examples, data: Path, number: int, focus: Container[str] = ()
) -> Iterator[tuple[str, bool, Example]]:
    """Each example with its source and whether it is held out. Variants differ in their values.

    Sources in `focus` come several times, and then only a sample of the others does.
    """
    random = Random(number)
    courses = sorted(path.name for path in (data / "ckg" / "domains").iterdir())

    def times(source: str, is_held: bool) -> range:
        if is_held or not focus:
            return range(1)
        return range(_IN_FOCUS if source in focus else random.random() < _OUT_OF_FOCUS)

    for source in ("spider", "pole"):
        for line in people(data, source):
            for _ in times(source, is_held := is_held_out(line)):
                if example := examples.from_people(line, random, rough=number % 2 == 1):
                    yield source, is_held, example
    for file in phrasing_files():
        source = file.name.partition("-")[0]
        for meaning, wording in file.wordings:
            for _ in times(source, is_held := _share(wording) < _HELD_OUT_WORDINGS):
                if example := examples.from_phrasing(file, meaning, wording, courses, random):
                    yield source, is_held, example


def word_sets(data: Path) -> Iterator[tuple[bool, set[str]]]:
    """The words of each question that is trained on, with whether it can be answered."""
    lines = (line for source in ("spider", "pole") for line in people(data, source))
    texts = [("", line["question"]) for line in lines if not is_held_out(line)]
    for meaning, text in (*texts, *(each for file in phrasing_files() for each in file.wordings)):
        yield (
            meaning != "decline",
            set(re.findall(r"[a-z]+", re.sub(r"\{\w+\+?\}", "", text).lower())),
        )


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
