"""Scores retrievers on the built-in model, beside the planner and neo4j-graphrag.

Usage: python -m benchmarks.models DATA SET LOG RETRIEVER...

Each answer is added to the file LOG, and a question that it already has is not asked again. Only
the misses of the tuning sets are shown. Name `auto` last: it reuses the others' cached replies, and
whichever comes second seems to take no time.
"""

import argparse
import json
import random
import statistics
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import groupby, product
from operator import itemgetter
from pathlib import Path

from benchmarks import model_peer
from benchmarks.wording import ALL_ROWS, Case, Graphs, cases_of, verdict
from kgplatform import KnowledgeBase
from kgplatform.bench.metrics.statistics import bootstrap_interval

Source = Callable[[str], Iterable[Case]]

_CATEGORIES = (
    *("direct_node", "negative_node", "multi_hop", "intersection_node", "aggregation_node"),
    *("direct_edge", "negative_edge", "aggregation_edge", "out_of_scope"),
)


def _of_each_category(cases: Iterable[Case], count: int) -> list[Case]:
    mixed = _mixed(cases)
    return [c for kind in _CATEGORIES for c in [c for c in mixed if c["kind"] == kind][:count]]


def _of_some_databases(cases: Iterable[Case], databases: int, count: int) -> list[Case]:
    """A small model takes longer to read a schema than to answer, so questions share them."""
    mixed = _mixed(cases)
    sizes = Counter(case["domain"] for case in mixed)
    chosen = [name for name, size in sizes.items() if size >= count][:databases]
    return [c for name in chosen for c in [c for c in mixed if c["domain"] == name][:count]]


def _mixed(cases: Iterable[Case]) -> list[Case]:
    listed = list(cases)
    return random.Random(0).sample(listed, len(listed))


SETS: dict[str, Callable[[Source], list[Case]]] = {
    "spider": lambda read: _of_some_databases(read("spider"), 10, 10),
    "structural": lambda read: [
        *_of_each_category(read("validation/hetionet"), 5),
        *_of_each_category(read("held_out/schemas"), 5),
    ],
    "tuning/spider": lambda read: _of_some_databases(read("spider/train"), 4, 10),
    "tuning/structural": lambda read: [
        *_of_each_category(read("hetionet"), 3),
        *_of_each_category(read("movies"), 2),
    ],
}


def answered(kb: KnowledgeBase, case: Case, retriever: str, *, shows_misses: bool) -> Case:
    question, domain = case["question"], case["domain"]
    if retriever == model_peer.NAME:
        answer = model_peer.ask(kb, question, domain)
    else:
        answer = kb.ask(question, domain, retriever=retriever, limit=ALL_ROWS)
    judged = verdict(case, answer)
    if shows_misses and judged != "right":
        print(
            f"{judged.upper()}: {question}",
            *answer.evidence.steps,
            case.get("sql", ""),
            sep="\n    ",
            flush=True,
        )
    asked = {"retriever": retriever, "domain": domain, "question": question}
    return asked | {"kind": case.get("kind"), "verdict": judged, "seconds": answer.usage.seconds}


def row(title: str, lines: list[Case]) -> str:
    counts = Counter(line["verdict"] for line in lines)
    low, high = bootstrap_interval([[line["verdict"] == "right"] for line in lines]) or (0, 1)
    seconds = [line["seconds"] for line in lines]
    cells = [title, len(lines), counts["right"], f"{low:.0%} to {high:.0%}"]
    cells += [counts["wrong"], counts["declined"]]
    cells += [f"{statistics.median(seconds):.1f}", f"{statistics.fmean(seconds):.1f}"]
    return f"| {' | '.join(map(str, cells))} |"


def report(lines: list[Case], details: list[str]) -> None:
    print("| Retriever | Questions | Right | 95% interval | Wrong | Declined | Median s | Mean s |")
    for retriever in dict.fromkeys(line["retriever"] for line in lines):
        own = [line for line in lines if line["retriever"] == retriever]
        print(row(retriever, own))
        for field in details:
            for value in sorted({line[field] for line in own}):
                print(row(f"  {value}", [line for line in own if line[field] == value]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("log", type=Path)
    parser.add_argument("retrievers", nargs="*", help=f"ours, or {model_peer.NAME}")
    parser.add_argument("--by", choices=("kind", "domain"), action="append", default=[])
    arguments = parser.parse_args()
    with (
        KnowledgeBase(model="local") as kb,
        tempfile.TemporaryDirectory() as scratch,
        arguments.log.open("a+", encoding="utf-8", buffering=1) as log,
    ):
        log.seek(0)
        lines = list(map(json.loads, log))
        done = set(map(itemgetter("retriever", "domain", "question"), lines))
        graphs = Graphs(kb, arguments.data, Path(scratch))
        cases = SETS[arguments.set](lambda name: cases_of(name, arguments.data, graphs))
        by_domain = itemgetter("domain")
        for domain, own in groupby(sorted(cases, key=by_domain), by_domain):
            # One retriever's questions in a row share the start of their prompt.
            asked = list(product(arguments.retrievers, own))
            asked = [(r, c) for r, c in asked if (r, domain, c["question"]) not in done]
            if asked:
                graphs.load(domain)
            for retriever, case in asked:
                is_tuning = arguments.set.startswith("tuning/")
                lines.append(answered(kb, case, retriever, shows_misses=is_tuning))
                print(json.dumps(lines[-1]), file=log)
            if asked and model_peer.NAME in arguments.retrievers:
                kb.drop(domain)
    report(lines, arguments.by)


if __name__ == "__main__":
    main()
