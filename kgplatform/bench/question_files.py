"""Reads and writes cases: in our own form, and in that of the CKG paper."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from kgplatform.bench.cases import T1, T2, T3, T5, Case, Gold
from kgplatform.core.errors import InputError
from kgplatform.core.graph import DEPENDS_ON
from kgplatform.files.questions import Entry, files_in, read_entries
from kgplatform.files.saving import save
from kgplatform.files.values import as_text
from kgplatform.plan.evidence import Cypher

log = logging.getLogger(__name__)

_EXPECT = (
    '"expect" must be a list of names, a list of [source, type, target], a number, true, false, '
    'null (to decline), or an object with "nodes" and "edges" as ids.'
)
_IN_PLACE_OF_EXPECT = {
    "rows": 'lists of rows of one length, such as [["Ann", 3], ["Bo", 5]]',
    "ids": 'lists of ids, such as ["12", "40"]',
}


def read_cases(path: Path, default_domain: str | None = None) -> list[Case]:
    cases: dict[str, Case] = {}
    for file in files_in(path):
        entries = read_entries(file)
        if path.is_dir() and not any(map(_has_gold, entries)):
            log.warning('Skipped %s: its questions have no "expect" to be scored against.', file)
            continue
        for entry in entries:
            case = case_of(entry, default_domain)
            if case.id in cases:
                case = with_unique_id(case, entry, cases)
            cases[case.id] = case
    if not cases:
        raise InputError.at(path, None, "holds no questions with answers.")
    return list(cases.values())


def with_unique_id(case: Case, entry: Entry, taken: Mapping[str, Case]) -> Case:
    """Add the case's file and line to an id that is taken, and a number if that is taken too."""
    own = f"{case.id}@{entry.path.name}:{entry.line}"
    return replace(case, id=f"{own}#{len(taken) + 1}" if own in taken else own)


def write_cases(path: Path, cases: Iterable[Case], *, overwrite: bool = False) -> None:
    lines = (json.dumps(_fields(case), ensure_ascii=False, default=str) + "\n" for case in cases)
    save({path: "".join(lines).encode()}, overwrite=overwrite)


def case_of(entry: Entry, default_domain: str | None = None) -> Case:
    fields, question = entry.fields, entry.question
    domain = entry.text("domain") or default_domain
    if domain is None:
        raise entry.error('names no domain. Add "domain": "...", or pass -d.')
    if not _has_gold(entry):
        raise entry.error(f'has no answer to be scored against. {_EXPECT} Or give "rows" or "ids".')
    category = entry.text("kind", "category", "type") or "other"
    gold, *tied = _listed_golds(entry) or _expected_golds(entry, category)
    try:
        depth = entry.text("hopdepth")
        recorded = fields.get("cypher")
        return Case(
            id=entry.text("id") or f"{entry.path.name}:{entry.line}",
            domain=domain,
            question=question,
            gold=gold,
            category=category,
            style=entry.text("style"),
            hop_depth=None if depth is None else int(float(depth)),
            group=entry.text("group"),
            key=entry.text("key"),
            tied=tuple(tied),
            names=dict(fields.get("names") or {}),
            cypher=tuple(Cypher(**each) for each in recorded) if isinstance(recorded, list) else (),
        )
    except (TypeError, ValueError, OverflowError) as error:
        message = '"hop_depth" must be a number, "names" an object, and "cypher" a list of queries.'
        raise entry.error(message) from error


def _has_gold(entry: Entry) -> bool:
    return any(key in entry.fields for key in ("expect", "groundtruth", *_IN_PLACE_OF_EXPECT))


def _expected_golds(entry: Entry, category: str) -> list[Gold]:
    fields = entry.fields
    try:
        if "expect" in fields or "groundtruth" not in fields:
            gold = _gold(fields["expect"], category)
        else:
            gold = _paper_gold(_strings(fields["groundtruth"]), category, entry.question)
        return [gold, *(_gold(expect, category) for expect in fields.get("tied") or [])]
    except (KeyError, TypeError, ValueError) as error:
        raise entry.error(_EXPECT) from error


def _listed_golds(entry: Entry) -> list[Gold]:
    """The right answers of a line that has `rows` or `ids` in place of `expect`."""
    fields = {key: value for key, value in entry.fields.items() if value not in (None, "")}
    key = next((key for key in _IN_PLACE_OF_EXPECT if key in fields), None)
    if key is None or "expect" in fields or "groundtruth" in fields:
        return []
    given = [fields[each] for each in (key, f"{key}withties") if each in fields]
    try:
        return [Gold(rows=_rows(g)) if key == "rows" else Gold(nodes=_strings(g)) for g in given]
    except TypeError as error:
        shape = _IN_PLACE_OF_EXPECT[key]
        raise entry.error(f'"{key}" and "{key}_with_ties" must be {shape}.') from error


def _rows(rows: Any) -> tuple[tuple[Any, ...], ...]:
    is_table = isinstance(rows, list) and all(isinstance(row, list) and row for row in rows)
    if not is_table or len(set(map(len, rows))) > 1:
        raise TypeError(rows)
    return tuple(map(tuple, rows))


def _gold(expect: Any, category: str) -> Gold:
    if expect is None or isinstance(expect, int | float):
        return Gold(value=expect)
    if isinstance(expect, dict):
        gold = Gold(**expect, rows=None)
        return replace(
            gold,
            nodes=None if gold.nodes is None else _strings(gold.nodes),
            edges=None if gold.edges is None else _triples(gold.edges),
            words=None if gold.words is None else _strings(gold.words),
        )
    if isinstance(expect, list) and expect and isinstance(expect[0], list):
        return Gold(edges=_triples(expect), by_name=True)
    names = _strings([expect] if isinstance(expect, str) else expect)
    return Gold(nodes=names, words=names, by_name=True, ordered=category == "path")


def _paper_gold(truth: tuple[str, ...], category: str, question: str) -> Gold:
    """The paper's files list names; each type of question implies the edges between them."""
    nodes, pairs = truth, None
    if category == T1:
        nodes = truth[:1]  # The second entry is the category.
    elif category == T2 and (subject := question.partition("prerequisites for ")[2]):
        pairs = [(subject.removesuffix("?"), prerequisite) for prerequisite in truth]
    elif category == T3:
        nodes, pairs = truth[::-1], list(pairwise(truth))  # They list the goal first.
    elif category == T5 and len(truth) >= 2:
        pairs = [(truth[0], truth[1]), *((end, both) for both in truth[2:] for end in truth[:2])]
    edges = None if pairs is None else tuple((a, DEPENDS_ON, b) for a, b in pairs)
    return Gold(nodes=nodes, edges=edges, words=truth, by_name=True, ordered=category == T3)


def _strings(values: Any) -> tuple[str, ...]:
    if not isinstance(values, list | tuple) or not all(isinstance(v, str | int) for v in values):
        raise TypeError(values)
    return tuple(map(as_text, values))


def _triples(values: Sequence[Any]) -> tuple[tuple[str, str, str], ...]:
    return tuple((source, edge_type, target) for source, edge_type, target in map(_strings, values))


def _fields(case: Case) -> dict[str, Any]:
    has_rows = case.gold.rows is not None
    optional = {
        "style": case.style,
        "hop_depth": case.hop_depth,
        "group": case.group,
        "key": case.key,
        "tied": [] if has_rows else [_expect(gold) for gold in case.tied],
        "rows_with_ties": case.tied[0].rows if case.tied else None,
        "names": case.names,
        "cypher": [asdict(cypher) for cypher in case.cypher],
    }
    return {
        "id": case.id,
        "domain": case.domain,
        "kind": case.category,
        "question": case.question,
        **({"rows": case.gold.rows} if has_rows else {"expect": _expect(case.gold)}),
    } | {key: value for key, value in optional.items() if value or value == 0}


def _expect(gold: Gold) -> Any:
    if gold.nodes is None and gold.edges is None:
        return gold.value
    return {key: value for key, value in vars(gold).items() if value not in (None, False)}
