"""Runs the passages suite on one half of each public set of questions on text.

Usage: python -m benchmarks.passages DATA SET... [--tuning] [--untitled] [--limit N]

The first half of a file is for tuning, and the second for the figures. The set `elsewhere` puts
SQuAD's questions to HotpotQA's paragraphs, where all should be declined.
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
    "elsewhere": ("hotpotqa", "squad2", True),
}


def lines_of(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_corpus(source: Path, folder: Path, *, is_titled: bool = True) -> dict[str, str]:
    """Write a file for each paragraph, and return the files' names by title."""
    folder.mkdir()
    names = {}
    for number, each in enumerate(lines_of(source / "corpus.jsonl")):
        names[each["title"]] = name = f"{number}.txt"
        heading = f"# {each['title']}\n\n" * is_titled
        (folder / name).write_text(heading + each["text"], encoding="utf-8")
    return names


def run(kb: KnowledgeBase, name: str, scratch: Path, arguments: argparse.Namespace) -> None:
    (corpus, asked, has_answers), sets = SETS[name], arguments.data / "people" / "text"
    domain = corpus + "-untitled" * arguments.untitled
    files = write_corpus(sets / corpus, scratch / domain, is_titled=not arguments.untitled)
    if domain not in [row["name"] for row in kb.domains()]:
        kb.ingest(scratch / domain, domain)
    lines = lines_of(sets / asked / "questions.jsonl")
    half = lines[: len(lines) // 2] if arguments.tuning else lines[len(lines) // 2 :]
    with (scratch / f"{name}.jsonl").open("w", encoding="utf-8") as questions:
        for line in (each for each in half if bool(each["answers"]) == has_answers):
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
