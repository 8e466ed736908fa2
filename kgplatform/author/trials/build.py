"""Turns studies into a domain's folder."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from kgplatform.author.trials import registry
from kgplatform.author.trials.concepts import CATEGORIES
from kgplatform.author.trials.corpus import write_corpus
from kgplatform.author.trials.graph import concepts_of
from kgplatform.author.trials.records import Trial
from kgplatform.author.trials.saved import read_studies
from kgplatform.core.errors import KgError, UsageError
from kgplatform.files.saving import publishing, write_json
from kgplatform.files.spreadsheet import write_csv
from kgplatform.formats.learning.table import GRAPH_FILE, HEADER, NAMES_FILE

_CORPUS = "corpus"


@dataclass(frozen=True)
class Build:
    """The result of `kg build clinicaltrials`. `categories` counts the concepts in each."""

    files: list[Path]
    trials: int
    nodes: int
    edges: int
    categories: dict[str, int]
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"files": list(map(str, self.files))}


def build_from(
    files: Sequence[Path],
    search: registry.Search,
    folder: Path,
    *,
    limit: int | None,
    api_url: str | None,
    overwrite: bool,
) -> Build:
    """Build from saved replies, or from the studies that a search fetches."""
    if bool(files) == bool(search.parameters()) or (files and limit):
        raise UsageError(
            "Give either saved replies with --from, or a search with --condition, "
            "--intervention, --term, --status and --limit."
        )
    if limit is not None and limit < 1:
        raise UsageError("--limit must be at least 1.")
    if files:
        return build(list(read_studies(files)), folder, keep_studies=False, overwrite=overwrite)
    studies, total = registry.fetch_studies(
        search, limit or registry.DEFAULT_LIMIT, api_url or registry.API_URL
    )
    result = build(studies, folder, keep_studies=True, overwrite=overwrite)
    if total and total > len(studies):
        result.warnings.append(
            f"The search matches {total:,} studies, and {len(studies):,} were fetched, in no "
            "particular order. Narrow it, or raise --limit."
        )
    return result


def build(studies: Sequence[Any], folder: Path, *, keep_studies: bool, overwrite: bool) -> Build:
    """Write the graph and its corpus. `keep_studies` saves the studies too, for a rebuild."""
    records = list(map(Trial.of, studies))
    trials = _fullest(filter(None, records))
    if not trials:
        found = "No study has an NCT number" if studies else "No studies were found"
        raise KgError(f"{found}, so nothing was written.")
    concepts = concepts_of(trials)
    order = concepts.numbered()
    counts = Counter(concept.category for concept in order)
    with publishing(folder, overwrite=overwrite) as (scratch, files):
        rows = []
        for c in order:
            needs = "|".join(str(needed.id) for needed in concepts.needs(c))
            rows.append([c.id, c.label, needs, c.category, ";".join(sorted(c.trials)), c.summary])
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
    """The longest record of each trial, in an order that does not depend on the input's."""
    by_size = sorted(trials, key=lambda trial: (trial.id, len(text := repr(trial)), text))
    return list({trial.id: trial for trial in by_size}.values())
