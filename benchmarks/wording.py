"""Scores the `ckg` retriever on everyday wording, by category and style.

Usage: python -m benchmarks.wording DATA [SET...] [--misses] [--losses]

DATA is the folder with questions/, people/, ckg/, hetionet/ and movies/. A graph that is not in
KG_HOME is loaded there, and kept. With no SET, the development sets are scored. The misses of the
others are never shown.
"""

import argparse
import json
import sqlite3
import statistics
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks.wording_gold import INVENTED, SETS, Oracle, read_set, write_invented
from kgplatform import KnowledgeBase
from kgplatform.answer.answer import Answer, Usage
from kgplatform.bench.metrics.tables import same_table
from kgplatform.formats.sources import find_sources
from kgplatform.language.reader.reader import readers
from kgplatform.retrievers import ckg
from kgplatform.retrievers.context import Context, Options

Case = dict[str, Any]

PUBLIC = ("learning-graphs", "hetionet", "movies")
DEVELOPMENT = [*PUBLIC, *sorted(path.stem for path in SETS.glob("*.txt"))]
VALIDATION = {
    "spider": "people/spider/validation",
    "spider-no-keys": "people/spider/validation",
    "pole": "people/pole/validation",
    "validation/learning-graphs": "questions/validation/learning-graphs",
    "validation/hetionet": "questions/validation/hetionet",
}
HELD_OUT = sorted(f"held_out/{path.stem}" for path in SETS.glob("held_out/*.txt"))
POLE_VOCABULARY = Path(__file__).with_name("pole") / "vocabulary.toml"
ALL_ROWS = 100_000
_NO_KEYS = "-no-keys"
_FILES = {name: f"questions/{name}" for name in PUBLIC} | VALIDATION
_FILES["spider/train"] = "people/spider/train"


class Graphs:
    def __init__(self, kb: KnowledgeBase, data: Path, scratch: Path) -> None:
        self._kb, self._data, self._scratch = kb, data, scratch
        self.oracle = cache(self._oracle)

    def load(self, domain: str) -> None:
        if domain in [row["name"] for row in self._kb.domains()]:
            return
        people = self._data / "people"
        database = people / "spider" / "databases" / f"{domain.removesuffix(_NO_KEYS)}.sqlite"
        if domain == "pole":
            graph = people / "pole" / "graph"
            self._kb.load_domain(graph, name=domain, embeddings=False, vocabulary=POLE_VOCABULARY)
        elif domain.endswith(_NO_KEYS):
            copy = _without_keys(database, self._scratch / f"{domain}.sqlite")
            self._kb.load_domain(copy, embeddings=False)
        elif database.exists():
            self._kb.load_domain(database, embeddings=False)
        else:
            self._kb.load_domain(self._folder(domain), embeddings=domain != "hetionet")

    def _oracle(self, domain: str) -> Oracle:
        (source,) = find_sources([self._folder(domain)])
        return Oracle(source.read().graph)

    def _folder(self, domain: str) -> Path:
        if domain in INVENTED:
            made = self._scratch / domain
            return made if made.exists() else write_invented(domain, self._scratch)
        own = self._data / domain
        return own if own.exists() else self._data / "ckg" / "domains" / domain


def _without_keys(database: Path, copy: Path) -> Path:
    """The same tables, columns, types and rows, with no primary or foreign key declared."""
    with closing(sqlite3.connect(copy)) as new:
        new.execute("ATTACH ? AS old", [str(database)])
        tables = (
            "SELECT name FROM old.sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        )
        for (table,) in new.execute(tables).fetchall():
            columns = new.execute("SELECT name, type FROM pragma_table_info(?, 'old')", [table])
            listed = ", ".join(f'"{name}" {kind}' for name, kind in columns)
            new.execute(f'CREATE TABLE main."{table}" ({listed})')
            new.execute(f'INSERT INTO main."{table}" SELECT * FROM old."{table}"')
        new.commit()
    return copy


def cases_of(name: str, data: Path, graphs: Graphs) -> Iterator[Case]:
    if name not in _FILES:
        return read_set(name, graphs.oracle)
    path = data / f"{_FILES[name]}.jsonl"
    cases = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    ending = _NO_KEYS if name.endswith(_NO_KEYS) else ""
    return (case | {"domain": case["domain"] + ending} for case in cases)


def verdict(case: Case, answer: Answer) -> str:
    if answer.status != "answered":
        should_decline = case.get("expect", True) is None
        return "right" if should_decline and answer.status != "failed" else "declined"
    if "expect" not in case:
        ids = (set(case[key]) for key in ("ids", "ids_with_ties") if key in case)
        tables = (case[key] for key in ("rows", "rows_with_ties") if key in case)
        is_right = set(answer.ids) in ids or any(same_table(answer.rows, each) for each in tables)
        return "right" if is_right else "wrong"
    answers = [case["expect"], *case.get("tied", [])]
    return "right" if any(_is(answer, each, case["kind"]) for each in answers) else "wrong"


def _is(answer: Answer, expect: Any, kind: str) -> bool:
    if not isinstance(expect, list):
        return expect is not None and (answer.value, type(answer.value)) == (expect, type(expect))
    if kind in ("direct_edge", "negative_edge"):
        names = answer.evidence.names_by_id()
        edges = {(names[edge.source], edge.type, names[edge.target]) for edge in answer.edges}
        return not answer.items and edges == set(map(tuple, expect))
    if answer.value is not None:
        return False
    return answer.items == expect if kind == "path" else set(answer.items) == set(expect)


def lost_at(kb: KnowledgeBase, case: Case) -> str:
    """The stage that lost a question which was not answered rightly."""
    context = Context(kb._catalog.open(case["domain"]), Options(ALL_ROWS), None)
    reader = context.stored.derived(readers)(context.vocabulary)
    _, readings = reader.read(case["question"], (), partial(ckg.run, context), exhaustive=True)
    answers = [Answer("", reading.evidence, "ckg", Usage()) for reading in readings]
    right = [each.status == "answered" and verdict(case, each) == "right" for each in answers]
    if case.get("expect", True) is None or right[:1] == [True]:
        return "acceptance"
    if answers and answers[0].status in ("not_found", "ambiguous"):
        return "linking"
    return "ranking" if any(right) else "candidates"


def row(title: str, cases: list[Case]) -> str:
    shares = (
        f"{100 * sum(case['verdict'] == each for case in cases) / len(cases):.1f}%"
        for each in ("right", "wrong", "declined")
    )
    return f"| {title} | {len(cases)} | {' | '.join(shares)} |"


def report(name: str, cases: list[Case], *, in_detail: bool) -> None:
    milliseconds = 1000 * statistics.median(case["seconds"] for case in cases)
    groups = defaultdict(list)
    for case in cases:
        groups[case.get("group")].append(case["verdict"])
    several = [verdicts for key, verdicts in groups.items() if key and len(verdicts) > 1]
    stable = f"{sum(set(v) == {'right'} for v in several)} of {len(several)}" if several else ""
    print(f"{row(name, cases)} {stable} | {milliseconds:.0f} |")
    stages = Counter(case["lost at"] for case in cases if "lost at" in case)
    for stage, count in stages.most_common():
        print(f"|   lost at {stage} | {count} | {100 * count / len(cases):.1f}% |")
    for field in ("kind", "style") if in_detail and "kind" in cases[0] else ():
        for value in sorted({case[field] for case in cases}):
            print(row(f"  {value}", [case for case in cases if case[field] == value]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    names = ", ".join([*DEVELOPMENT, *HELD_OUT, *VALIDATION])
    parser.add_argument("sets", nargs="*", help=f"of {names}; a+b pools two")
    parser.add_argument("--detail", action="store_true", help="by category and style")
    parser.add_argument("--misses", action="store_true", help="of the development sets")
    parser.add_argument("--losses", action="store_true", help="count the misses by stage")
    arguments = parser.parse_intermixed_args()
    print("| Set | Questions | Right | Wrong | Declined | Groups all right | Median ms |")
    with KnowledgeBase() as kb, tempfile.TemporaryDirectory() as scratch:
        graphs = Graphs(kb, arguments.data, Path(scratch))
        for name in arguments.sets or DEVELOPMENT:
            cases = [c for part in name.split("+") for c in cases_of(part, arguments.data, graphs)]
            for domain in {case["domain"] for case in cases}:
                graphs.load(domain)
            for case in cases:
                answer = kb.ask(case["question"], case["domain"], retriever="ckg", limit=ALL_ROWS)
                case |= {"verdict": verdict(case, answer), "seconds": answer.usage.seconds}
                if arguments.losses and case["verdict"] != "right":
                    case["lost at"] = lost_at(kb, case)
                is_open = set(name.split("+")) <= set(DEVELOPMENT)
                if arguments.misses and is_open and case["verdict"] != "right":
                    said = answer.reading or answer.text[:300]
                    print(f"{case['verdict'].upper()}: {case['question']}\n    {said}")
            report(name, cases, in_detail=arguments.detail)


if __name__ == "__main__":
    main()
