"""Every training example: a linked question, and the decisions that lead to its known answer."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.wording import POLE_VOCABULARY
from kgplatform.core.vocabulary import Vocabulary
from kgplatform.files.vocabulary import read_vocabulary
from kgplatform.language.english.words import stems
from kgplatform.language.reader.catalog import Catalog, Item, catalog_of
from kgplatform.language.reader.grammar import STUDY_FORMS, Decision, Grammar, Options
from kgplatform.language.reader.lexicon import Lexicon
from kgplatform.language.reader.links import Linked, SchemaLinker
from kgplatform.language.reader.mentions import Question, Span
from kgplatform.language.reader.sketch import Sketch
from kgplatform.store.read.domain import Domain
from training import from_cypher, from_sql, invented
from training.alignment import TODAY, Alignment
from training.fillers import Filler, roughened, shortened
from training.notation import Meaning, PhrasingFile, with_slots
from training.pattern import Choices, InexpressibleError, Pattern, UnusableError

ROOT = Path(__file__).resolve().parent.parent
_SLOT = re.compile(r"\{(\w+)\}")
_PROPERTIES_SHOWN = 24
_SHARE_MADE_UNANSWERABLE = 0.05


@dataclass
class Example:
    linked: Linked
    steps: list[tuple[Decision, int]]
    sketch: Sketch


class Examples:
    """`skipped` counts the questions that gave no example, or a decline, by the reason."""

    def __init__(self, domain: Callable[[str], Domain], lexicon: Lexicon) -> None:
        self._domain, self._lexicon = domain, lexicon
        self.skipped = Counter[str]()
        self.stored = cache(self._stored)
        self._invented: dict[str, SchemaLinker] = {}

    def from_people(self, line: dict[str, Any], random: Random, rough: bool) -> Example | None:
        """A line of Spider or ZOGRASCOPE."""
        linker, pattern = self.stored(line["domain"]), Pattern()
        text = roughened(line["question"], random) if rough else line["question"]
        words = Alignment(linker.link(text, TODAY, most=len(linker.catalog.items)))
        try:
            if "cypher" in line:
                sketch = from_cypher.sketch_of(line["cypher"], linker.catalog, words, pattern)
            else:
                tables = json.loads(self._domain(line["domain"]).record.mapping or "")["tables"]
                database = from_sql.Database(linker.catalog, tables, words, pattern)
                sketch = from_sql.sketch_of(line["sql"], database)
            return self._example(text, linker, sketch, pattern, random)
        except InexpressibleError as error:
            self.skipped[f"declined: {error}"] += 1
            return self._example(text, linker, Sketch("decline"), pattern, random)
        except UnusableError as error:
            self.skipped[str(error)] += 1
            return None

    def from_phrasing(
        self, file: PhrasingFile, meaning: str, wording: str, courses: list[str], random: Random
    ) -> Example | None:
        linker, strangers = self._graph_of(file, courses, random)
        if meaning in STUDY_FORMS:
            meaning, wording = with_slots(meaning, wording, random)
        try:
            filler = Filler(linker.catalog, random, strangers)
            text, places = _filled(meaning, wording, linker.catalog, filler, random)
            question, pattern = Question(text), Pattern()
            sketch = Meaning(linker.catalog, pattern, partial(_span, question, places)).sketch(
                meaning
            )
            return self._example(text, linker, sketch, pattern, random)
        except (ValueError, UnusableError, InexpressibleError) as error:
            self.skipped[f"{file.name}: {meaning}: {error}"] += 1
            return None

    def _stored(self, name: str) -> SchemaLinker:
        vocabulary = read_vocabulary(POLE_VOCABULARY) if name == "pole" else Vocabulary()
        return SchemaLinker(catalog_of(self._domain(name), vocabulary), self._lexicon)

    def _graph_of(
        self, file: PhrasingFile, courses: list[str], random: Random
    ) -> tuple[SchemaLinker, Any]:
        if file.graph == ["use courses"]:
            own, other = random.sample(courses, 2)
            typed = list(other_names().get(own, ()))
            return self.stored(own), typed or self.stored(other).catalog.labels["Concept"].values
        if file.graph[0].startswith("use "):
            return self.stored(file.graph[0].split()[1]), ()
        if file.name not in self._invented:
            catalog = invented.catalog_of(file.graph, Random(file.name))
            self._invented[file.name] = SchemaLinker(catalog, self._lexicon)
        return self._invented[file.name], ()

    def _example(
        self, text: str, linker: SchemaLinker, sketch: Sketch, pattern: Pattern, random: Random
    ) -> Example:
        choices = list(Choices(pattern, linker.catalog).of(sketch))
        used = [getattr(each, "edge", each) for each in choices]
        needed = {each for each in used if isinstance(each, Item)}
        needed |= {link.hop.edge for link in pattern.links}
        needed |= {end for item in needed for end in (item.holder, *item.holder.ends)}
        edges = [item for item in linker.catalog.edges if item in needed]
        hidden = _essential(needed, linker.catalog, random) or _named_edge(text, edges, random)
        if hidden and random.random() < _SHARE_MADE_UNANSWERABLE:
            choices = ["decline"]
        else:
            hidden = []
        linked = linker.link(text, TODAY, needed=needed, hidden=hidden, most=_PROPERTIES_SHOWN)
        return Example(linked, *replayed(linked, choices))


def _essential(needed: Collection[Item], catalog: Catalog, random: Random) -> list[Item]:
    """A property that the answer needs, with all that could pass for it, if there is one."""
    plain = [
        item
        for item in catalog.items
        if item in needed and item.owner and not item.traits & {"naming", "key", "foreign key"}
    ]
    if not plain or "name" in (chosen := random.choice(plain)).words[0]:
        return []
    last = chosen.words[0].split()[-1]
    return [item for item in catalog.items if item.owner and last in item.words[0].split()]


def _named_edge(text: str, edges: list[Item], random: Random) -> list[Item]:
    """An edge that the answer needs and that the question calls by its own verb."""
    named = [edge for edge in edges if stems(edge.words[0]) & stems(text)]
    is_a_verb = bool(named) and not named[0].words[0].startswith("has ")
    return named[:1] if is_a_verb and random.random() < 0.6 else []


def replayed(linked: Linked, choices: list[Any]) -> tuple[list[tuple[Decision, int]], Sketch]:
    """The decisions that have several options, each with the place of the right one."""
    deciding, steps = Grammar(Options(linked)).sketch(), []
    decision = next(deciding)
    for choice in choices:
        values = [option.value for option in decision.options]
        if choice not in values:
            raise InexpressibleError(f"no such {decision.kind}")
        steps += [(decision, values.index(choice))] if len(values) > 1 else []
        try:
            decision = deciding.send(choice)
        except StopIteration as end:
            return steps, end.value
    raise UnusableError("choices that end early")


def _filled(
    meaning: str, wording: str, catalog: Catalog, filler: Filler, random: Random
) -> tuple[str, dict[str, tuple[int, int]]]:
    """The wording with its slots filled, and where in it each slot's text is."""
    wanted: dict[str, tuple[Item | None, str]] = {}

    def note(slot: str, item: Item | None, operator: str) -> Span:
        wanted.setdefault(slot, (None if slot in ("{n}", "{m}") else item, operator))
        return Span(0, 0)

    Meaning(catalog, Pattern(), note).sketch(meaning)
    labels = {f"{{{name.replace(' ', '')}}}": item for name, item in catalog.labels.items()}
    wording = shortened(wording, random) if random.random() < 0.15 else wording
    text, places, fills = "", dict[str, tuple[int, int]](), dict[str, str]()
    for piece in re.split(r"(\{\w+\})", wording):
        if _SLOT.fullmatch(piece):
            item, operator = wanted.get(piece, (labels.get(piece), "="))
            before = "".join(text.lower().split()[-1:])
            for _ in range(5 if piece not in fills or piece in labels else 0):
                fill = filler.text(item, operator, before)
                if fill.lower() not in map(str.lower, fills.values()):
                    break
            slot, piece = piece, fills.setdefault(piece, fill) if piece in wanted else fill
            quote = (
                '"' if item and item.kind in ("label", "text") and random.random() < 0.05 else ""
            )
            places.setdefault(slot, (len(text + quote), len(text + quote + piece)))
            piece = quote + piece + quote
        text += piece
    return text.lower() if random.random() < 0.2 and text.isascii() else text, places


def _span(question: Question, places: dict[str, tuple[int, int]], slot: str, *_: object) -> Span:
    start = question.text.lower().find(slot[1:-1].lower())
    if slot not in places and (slot[0] != '"' or start < 0):
        raise ValueError(f"a wording lacks {slot}")
    span = question.span_at(*places.get(slot, (start, start + len(slot) - 2)))
    words = [place for place in span.places if question.words[place][0].isalnum()] if span else []
    if not words:
        raise ValueError(f"{slot} has no words")
    return Span(words[0], words[-1])


@cache
def other_names() -> dict[str, dict[str, str]]:
    """For each course in names/, what people type and the concept that it means, if any."""
    files = sorted((ROOT / "training" / "names").glob("*.txt"))
    lines = {file.stem: file.read_text(encoding="utf-8").splitlines() for file in files}
    return {
        course: {text: name.strip() for text, _, name in (line.rpartition(" =") for line in own)}
        for course, own in lines.items()
    }


def people(data: Path, name: str) -> Iterator[dict[str, Any]]:
    with (data / "people" / name / "train.jsonl").open(encoding="utf-8") as file:
        yield from map(json.loads, file)
