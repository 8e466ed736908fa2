"""Runs the passages suite on one half of each public set of questions on text.

Usage: python -m benchmarks.passages DATA SET... [--tuning] [--untitled] [--limit N]

The first half of a file is for tuning, and the second for the figures. All of SQuAD's questions
should be declined in `other-articles`, which has the paragraphs of every other article and the
questions on the rest, and in `elsewhere`, which has HotpotQA's paragraphs.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from kgplatform import KnowledgeBase

# Each set's paragraphs, its questions, and whether those that it takes have an answer.
SETS = {
    **{name: (name, name, True) for name in ("hotpotqa", "2wiki", "musique", "squad2")},
    "unanswerable": ("squad2", "squad2", False),
    "other-articles": ("squad2", "squad2", True),
    "elsewhere": ("hotpotqa", "squad2", True),
}


def lines_of(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_corpus(paragraphs: list[dict[str, Any]], folder: Path, is_titled: bool) -> dict[str, str]:
    """Write a file for each paragraph, and return the files' names by title."""
    folder.mkdir()
    names = {}
    for number, each in enumerate(paragraphs):
        names[each["title"]] = name = f"{number}.txt"
        heading = f"# {each['title']}\n\n" * is_titled
        (folder / name).write_text(heading + each["text"], encoding="utf-8")
    return names


def article(title: str) -> str:
    return title.rpartition(" (")[0]


def run(kb: KnowledgeBase, name: str, scratch: Path, arguments: argparse.Namespace) -> None:
    (corpus, asked, has_answers), sets = SETS[name], arguments.data / "people" / "text"
    paragraphs, lines = (
        lines_of(sets / corpus / "corpus.jsonl"),
        lines_of(sets / asked / "questions.jsonl"),
    )
    half = lines[: len(lines) // 2] if arguments.tuning else lines[len(lines) // 2 :]
    half = [line for line in half if bool(line["answers"]) == has_answers]
    if name == "other-articles":
        corpus, kept = name, sorted({article(each["title"]) for each in paragraphs})[::2]
        paragraphs = [each for each in paragraphs if article(each["title"]) in kept]
        half = [line for line in half if article(line["sources"][0]) not in kept]
    domain = corpus + "-untitled" * arguments.untitled
    files = write_corpus(paragraphs, scratch / domain, not arguments.untitled)
    if domain not in [row["name"] for row in kb.domains()]:
        kb.ingest(scratch / domain, domain)
    with (scratch / f"{name}.jsonl").open("w", encoding="utf-8") as questions:
        for line in half:
            gold: dict[str, list[str]] = {"answers": [], "sources": []}
            if corpus == asked:
                gold = {"answers": line["answers"], "sources": [files[s] for s in line["sources"]]}
            print(json.dumps(line | gold), file=questions)
    options = {"retrievers": arguments.retriever, "limit": arguments.limit}
    report = kb.bench(domain, suite="passages", questions=questions.name, **options)
    for retriever, each in report.retrievers.items():
        figures = {key: round(v, 3) for key, v in each["metrics"].items() if v is not None}
        print(name, retriever, each["questions"], figures, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="+", choices=SETS)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--untitled", action="store_true", help="leave out the paragraphs' titles")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--retriever", action="append", default=[])
    arguments = parser.parse_args()
    with KnowledgeBase() as kb:
        for name in arguments.sets:
            with tempfile.TemporaryDirectory() as scratch:
                run(kb, name, Path(scratch), arguments)


if __name__ == "__main__":
    main()
