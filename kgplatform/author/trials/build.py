"""Turns studies into a domain's folder."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from kgplatform.author.trials.concepts import CATEGORIES
from kgplatform.author.trials.corpus import write_corpus
from kgplatform.author.trials.graph import concepts_of
from kgplatform.author.trials.records import Trial
from kgplatform.errors import KgError
from kgplatform.export.formats import GRAPH_FILE, HEADER, NAMES_FILE
from kgplatform.saving import publishing, write_json
from kgplatform.spreadsheet import write_csv

_CORPUS = "corpus"


@dataclass(frozen=True)
class Build:
    """`categories` counts the concepts of each."""

    files: list[Path]
    trials: int
    nodes: int
    edges: int
    categories: dict[str, int]
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"files": list(map(str, self.files))}


def build(studies: Sequence[Any], folder: Path, *, keep_studies: bool, overwrite: bool) -> Build:
    """With `keep_studies`, the folder gets a copy of them to build from again."""
    records = list(map(Trial.of, studies))
    trials = _fullest(filter(None, records))
    if not trials:
        found = "No study has an NCT number" if studies else "No studies were found"
        raise KgError(f"{found}, so nothing was written.")
    concepts = concepts_of(trials)
    order = concepts.finished()
    counts = Counter(concept.category for concept in order)
    with publishing(folder, overwrite=overwrite) as (scratch, files):
        rows = (
            [
                *(c.id, c.label, "|".join(str(needed.id) for needed in concepts.needs(c))),
                *(c.category, ";".join(sorted(c.trials)), c.summary),
            ]
            for c in order
        )
        write_csv(scratch / GRAPH_FILE, [[*HEADER, "trials:string[]", "summary"], *rows])
        names = {code: name for code, (name, _) in CATEGORIES.items() if counts[code]}
        write_json(scratch / NAMES_FILE, names)
        write_corpus(scratch / _CORPUS, trials, concepts, order)
        if keep_studies:
            (scratch / "studies.json").write_text(json.dumps({"studies": studies}))

    warnings = []
    if skipped := records.count(None):
        warnings.append(f"Skipped {skipped} record(s) with no NCT number.")
    if bare := [trial.id for trial in trials if not (trial.conditions or trial.interventions)]:
        warnings.append(f"{len(bare)} trial(s), such as {bare[0]}, list nothing that they study.")
    if stale := sorted(set((folder / _CORPUS).glob("*.md")) - set(files)):
        warnings.append(f"{len(stale)} file(s), such as {stale[0]}, are not from this build.")
    categories = {code: counts[code] for code in names}
    return Build(files, len(trials), len(order), len(concepts.graph.edges), categories, warnings)


def _fullest(trials: Iterable[Trial]) -> list[Trial]:
    """One record of each trial, in an order that does not depend on the pages' order."""
    by_size = sorted(trials, key=lambda trial: (trial.id, len(text := repr(trial)), text))
    return list({trial.id: trial for trial in by_size}.values())
