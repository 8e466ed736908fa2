"""Scores the model-free planner on everyday wording, by category and style.

Usage: python -m benchmarks.wording DATA [SET...] [--misses]

DATA is the folder with questions/, ckg/, hetionet/ and movies/. A graph that is not in KG_HOME is
loaded there, and kept. With no SET, all are scored. The misses of held-out sets are never shown.
"""

import argparse
import json
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.wording_gold import INVENTED, SETS, Oracle, read_set, write_invented
from kgplatform import KnowledgeBase
from kgplatform.answer.answer import Answer
from kgplatform.formats.sources import find_sources

Case = dict[str, Any]

PUBLIC = ("learning-graphs", "hetionet", "movies")
HELD_OUT = "held_out/"
NAMES = [
    *PUBLIC,
    *sorted(p.relative_to(SETS).with_suffix("").as_posix() for p in SETS.rglob("*.txt")),
]


class Graphs:
    def __init__(self, kb: KnowledgeBase, data: Path, scratch: Path) -> None:
        self._kb, self._data, self._scratch = kb, data, scratch
        self.oracle = cache(self._oracle)

    def load(self, domain: str) -> None:
        if domain not in [row["name"] for row in self._kb.domains()]:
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


def cases_of(name: str, data: Path, graphs: Graphs) -> Iterator[Case]:
    if name not in PUBLIC:
        return read_set(name, graphs.oracle)
    lines = (data / "questions" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return map(json.loads, lines)


def verdict(case: Case, answer: Answer) -> str:
    if answer.status != "answered":
        return "right" if case["expect"] is None and answer.status != "failed" else "declined"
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


def row(title: str, cases: list[Case]) -> str:
    shares = (
        f"{100 * sum(case['verdict'] == each for case in cases) / len(cases):.0f}%"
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
    for field in ("kind", "style") if in_detail else ():
        for value in sorted({case[field] for case in cases}):
            print(row(f"  {value}", [case for case in cases if case[field] == value]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", help=f"of {', '.join(NAMES)}; a+b pools two")
    parser.add_argument("--detail", action="store_true", help="by category and style")
    parser.add_argument("--misses", action="store_true", help="of the development sets")
    arguments = parser.parse_intermixed_args()
    print("| Set | Questions | Right | Wrong | Declined | Groups all right | Median ms |")
    with KnowledgeBase() as kb, tempfile.TemporaryDirectory() as scratch:
        graphs = Graphs(kb, arguments.data, Path(scratch))
        for name in arguments.sets or NAMES:
            cases = [c for part in name.split("+") for c in cases_of(part, arguments.data, graphs)]
            for domain in {case["domain"] for case in cases}:
                graphs.load(domain)
            for case in cases:
                answer = kb.ask(case["question"], case["domain"], retriever="ckg")
                case |= {"verdict": verdict(case, answer), "seconds": answer.usage.seconds}
                if arguments.misses and HELD_OUT not in name and case["verdict"] != "right":
                    said = answer.reading or answer.text[:300]
                    print(f"{case['verdict'].upper()}: {case['question']}\n    {said}")
            report(name, cases, in_detail=arguments.detail)


if __name__ == "__main__":
    main()
