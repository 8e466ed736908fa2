"""Scores extracted triples against labelled sentences, laid out as Text2KGBench has them."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from pathlib import Path

from kgplatform.bench.cases import Triple, interleaved
from kgplatform.bench.metrics.base import WHOLE, CaseResult, Metric
from kgplatform.bench.metrics.formulas import overlap
from kgplatform.bench.runs import Run
from kgplatform.bench.settings import QUESTIONS_FOR_A_MODEL, RunSettings
from kgplatform.bench.suites.base import Job, Setup, Suite, Task
from kgplatform.core.errors import InputError, ModelError, UsageError
from kgplatform.documents.extraction import Extractor
from kgplatform.documents.ontology import read_ontology
from kgplatform.files.questions import Entry, read_entries
from kgplatform.models.model import no_model
from kgplatform.models.session import Session

_BOUND, _FREE = "ontology", "schema-free"
_SCORES = ("f1", "precision", "recall", "pair_f1", "gold_relation_f1")
_METRICS = {name: Metric(main=True) for name in _SCORES}
_METRICS["tokens"] = Metric(main=True, format=WHOLE)
_LINE = '{"sent": "...", "triples": [{"sub": "...", "rel": "...", "obj": "..."}]}'


@dataclass(frozen=True)
class _Sentence:
    id: str
    text: str
    triples: list[Triple]
    file: Path

    @property
    def topic(self) -> str:
        return re.sub(r"^ont_\d+_|_ground_truth$", "", self.file.stem)


class ExtractionSuite(Suite):
    metrics = _METRICS
    headlines = ("f1",)

    def prepare(self, setup: Setup) -> Job:
        settings, modes = setup.settings, setup.chosen_from((_BOUND, _FREE))
        if settings.model is None:
            raise no_model("The extraction suite")
        if settings.questions is None:
            raise UsageError(
                "The extraction suite needs labelled sentences. Give --questions a folder of "
                f"Text2KGBench, or a file with lines like {_LINE} and ontology.json beside it."
            )
        sentences = _sample(Path(settings.questions), setup.domains, settings)
        bound = cache(lambda file: Extractor(read_ontology(_ontology_of(file))))
        tasks = []
        for mode, each in product(modes, sentences):
            extractor = bound(each.file) if mode == _BOUND else Extractor(None)
            session = setup.session(settings.model)
            tasks.append(Task(mode, each.id, partial(_score, mode, each, extractor, session)))
        return Job(tasks, {"retrievers": modes}, "Extracting")

    def notes(self, run: Run, summaries: object) -> list[str]:
        return [
            f"The model: {run.settings.model}.",
            "A triple must match in all three parts, but for case, spaces and underscores. Pair F1 "
            "ignores the relation's name and direction, which a schema-free run cannot know. Gold "
            "relation F1 first drops triples whose relation the sentence's gold lacks.",
        ]


def _score(mode: str, sentence: _Sentence, extractor: Extractor, model: Session) -> CaseResult:
    found: list[Triple] = []
    error = None
    try:
        relations = extractor.extract(sentence.text, model).relations
        found = [(each.source, each.type, each.target) for each in relations]
    except ModelError as failure:
        error = str(failure)
    ours, gold = set(map(_normalised, found)), set(map(_normalised, sentence.triples))
    gold_relations = {relation for _, relation, _ in gold}
    scores = overlap(ours, gold)._asdict() | {
        "pair_f1": overlap(*({frozenset(t[::2]) for t in side} for side in (ours, gold))).f1,
        "gold_relation_f1": overlap({t for t in ours if t[1] in gold_relations}, gold).f1,
    }
    tokens = model.meter.input_tokens + model.meter.output_tokens
    return CaseResult(
        retriever=mode,
        case_id=sentence.id,
        scores={**(dict.fromkeys(scores, 0.0) if error else scores), "tokens": tokens},
        parts={"ontology": sentence.topic},
        detail={"sentence": sentence.text, "expected": sentence.triples, "returned": found},
        error=error,
    )


def _normalised(triple: Triple) -> Triple:
    """
    >>> _normalised(("Oslo_Airport", "cityServed", '"Oslo"'))
    ('osloairport', 'cityserved', 'oslo')
    """
    source, relation, target = (re.sub(r'[\s_"]+', "", part).casefold() for part in triple)
    return source, relation, target


def _sample(path: Path, topics: Sequence[str], settings: RunSettings) -> list[_Sentence]:
    """Take sentences from each file in turn, and order them by file for the prompt cache."""
    files = sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]
    groups = [[_sentence(entry) for entry in read_entries(file)] for file in files]
    groups = [g for g in groups if g and (not topics or g[0].topic in topics)]
    if not groups:
        about = f" about {', '.join(topics)}" if topics else ""
        raise InputError.at(path, None, f"has no sentence{about}. A line is like {_LINE}")
    chance = random.Random(settings.seed)
    for group in groups:
        chance.shuffle(group)
    chance.shuffle(groups)
    chosen = interleaved(groups)[: settings.limit or QUESTIONS_FOR_A_MODEL]
    return sorted(chosen, key=lambda each: each.file)


def _sentence(entry: Entry) -> _Sentence:
    text = entry.text("sent", "sentence", "text")
    try:
        triples = [(str(t["sub"]), str(t["rel"]), str(t["obj"])) for t in entry.fields["triples"]]
    except (KeyError, TypeError):
        text = None
    if text is None:
        raise entry.error(f"is not a labelled sentence. Write it like {_LINE}")
    return _Sentence(f"{entry.path.stem}:{entry.line}", text, triples, entry.path)


def _ontology_of(file: Path) -> Path:
    stem = re.sub(r"^ont_|_ground_truth$", "", file.stem)
    places = [file.with_name(f"ontology.{suffix}") for suffix in ("json", "toml")]
    places.append(file.absolute().parent.parent / "ontologies" / f"{stem}_ontology.json")
    if found := next((place for place in places if place.is_file()), None):
        return found
    advice = f"Add {places[0]}, or use --retriever {_FREE}."
    raise InputError.at(file, None, f"has no ontology. {advice}")
