"""Writes a finished draft: the learning graph, and the sheet on which an expert reviews it."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import networkx as nx

from kgplatform.author.course.draft import Draft
from kgplatform.author.course.labels import category_codes
from kgplatform.author.course.repair import Dag, Fault
from kgplatform.files.saving import write_json
from kgplatform.files.spreadsheet import write_csv
from kgplatform.formats.learning.table import GRAPH_FILE, HEADER, NAMES_FILE

REVIEW_FILE = "review.csv"
_REVIEW_HEADER = (
    *("ConceptID", "ConceptLabel", "Prerequisites", "TaxonomyID", "CategoryName"),
    *("Unlocks", "Repaired", "Check", "Verdict"),
)


def write(folder: Path, draft: Draft, graph: Dag, faults: Sequence[Fault]) -> None:
    rank = {concept: index for index, concept in enumerate(draft.concepts)}
    order = nx.lexicographical_topological_sort(graph.reverse(), key=rank.__getitem__)
    ids = {concept: number for number, concept in enumerate(order, start=1)}
    units = {concept: unit for unit, concepts in draft.units.items() for concept in concepts}
    codes = category_codes(draft.units)
    repairs: dict[str, list[str]] = defaultdict(list)
    for fault in faults:
        repairs[fault.concept] += [fault.problem, fault.repair]
    checks = _checks(draft, graph, units)

    rows, review = [], []
    for concept, number in ids.items():
        needs, unit = sorted(graph.succ[concept], key=ids.__getitem__), units[concept]
        rows.append([number, concept, "|".join(str(ids[each]) for each in needs), codes[unit]])
        unlocks = len(nx.ancestors(graph, concept))
        notes = [" ".join(repairs[concept]), " ".join(checks[concept]), ""]
        review.append([number, concept, " | ".join(needs), codes[unit], unit, unlocks, *notes])
    write_csv(folder / GRAPH_FILE, [HEADER, *rows])
    write_json(folder / NAMES_FILE, {code: unit for unit, code in codes.items()})
    write_csv(folder / REVIEW_FILE, [_REVIEW_HEADER, *review])


def _checks(draft: Draft, graph: Dag, units: dict[str, str]) -> dict[str, list[str]]:
    """Notes for the reviewer on what is valid but often wrong, by concept."""
    place = {unit: index for index, unit in enumerate(draft.units)}
    checks = defaultdict(list)
    for concept, unit in units.items():
        if not graph.succ[concept] and place[unit] > 0:
            checks[concept].append("It is past the first unit, yet needs nothing.")
        for needed in graph.succ[concept]:
            if place[units[needed]] > place[unit]:
                checks[concept].append(f"It needs '{needed}', which is in a later unit.")
        for spelling in draft.repeats.get(concept, ()):
            checks[concept].append(f"'{spelling}' was taken to be the same concept.")
    return checks
