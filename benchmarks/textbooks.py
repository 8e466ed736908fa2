"""Compares ckg, rag and hybrid on textbooks, with no model.

    python benchmarks/textbooks.py DATA/textbooks DATA/ckg/queries

Only a book's chapters and glossary are indexed: its other files give answers away.
"""

import argparse
import re
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kgplatform import KnowledgeBase
from kgplatform.bench.metrics.statistics import bootstrap_interval
from kgplatform.models.tokens import token_counter
from kgplatform.retrievers.text.passages import QuestionSearch
from kgplatform.retrievers.text.ranking import rank
from kgplatform.store.read.domain import Domain
from kgplatform.store.text.corpus import Corpus

BUDGET = 1_500
RETRIEVERS = ("ckg", "rag", "hybrid")
RANKINGS: dict[str, Callable[[QuestionSearch], Sequence[str]]] = {
    "rag": lambda search: list(search.nearest(50)),
    "hybrid, graph off": lambda search: rank(search, use_graph=False).chunks,
    "hybrid": lambda search: rank(search).chunks,
}
# A numbered question, as a heading or in bold. Its options and its answer are left out.
QUESTION = re.compile(r"^(?:#{2,4} |\*\*)(?:Question )?\d+[.:] *(.+?)\**$", re.MULTILINE)


def row(*cells: object) -> None:
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def header(*titles: str) -> None:
    print(f"\n| {' | '.join(titles)} |\n|---|{'--:|' * (len(titles) - 1)}")


def text_of(book: Path) -> list[Path]:
    return [path for path in (book / "chapters", book / "glossary.md") if path.exists()]


def timed(work: Callable[[], int]) -> str:
    started = time.perf_counter()
    embedded = work()
    return f"{time.perf_counter() - started:.1f} s, {embedded:,}"


def costs(kb: KnowledgeBase, book: Path) -> None:
    """On a copy: build the graph and the text, then add a concept, and a paragraph."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(book, Path(folder, "costs"), copy_function=shutil.copyfile))
        graph, chapter = copy / "learning-graph.csv", min((copy / "chapters").iterdir())
        steps = [
            lambda: kb.load_domain(graph)[0].embedded,
            lambda: kb.ingest(text_of(copy), copy.name).embedded,
        ]
        try:
            built = [timed(step) for step in steps]
            graph.write_text(graph.read_text().rstrip() + "\n99999,One More Concept,1,MISC\n")
            chapter.write_text(chapter.read_text() + "\n\nOne more paragraph.\n")
            header(f"{book.name}: seconds, texts embedded", "Graph", "Text")
            row("Build", *built)
            row("Update", *map(timed, steps))
        finally:
            kb.drop(copy.name)


def structural(kb: KnowledgeBase, books: Sequence[Path], queries: Path, limit: int | None) -> None:
    names = [book.name for book in books]
    report = kb.bench(names, retrievers=RETRIEVERS, questions=queries, limit=limit)
    header("Retriever", "Questions", "Gold in context", "F1", "Context tokens", "CUR")
    for name, each in report.retrievers.items():
        metrics = each["metrics"]
        found = metrics["context_recall"] or metrics["recall"]
        tokens = round(metrics["tokens"])
        row(name, each["questions"], found, metrics["f1"], tokens, metrics["context_utilization"])


def reciprocal_ranks(domain: Domain, book: Path) -> Iterator[dict[str, float]]:
    """By ranking: 1 over the place of the right chapter's first chunk, within the budget."""
    count = token_counter()
    chunks = {c.id: (Path(c.source).name, count(c.text)) for c in Corpus(domain).chunks}

    def score(ranked: Sequence[str], chapter: str) -> float:
        spent = 0
        for place, chunk in enumerate(ranked, start=1):
            if (spent := spent + chunks[chunk][1]) > BUDGET:
                break
            if chunks[chunk][0] == chapter:
                return 1 / place
        return 0.0

    for quiz in sorted((book / "quizzes").glob("*.md")):
        for question in QUESTION.findall(quiz.read_text(encoding="utf-8")):
            search = QuestionSearch(question, domain)
            yield {name: score(ranking(search), quiz.name) for name, ranking in RANKINGS.items()}


def quizzes(kb: KnowledgeBase, books: Sequence[Path]) -> None:
    results: dict[str, list[dict[str, float]]] = defaultdict(list)
    for book in books:
        results[book.name] = list(reciprocal_ranks(kb._catalog.open(book.name), book))
    results["All"] = [scores for each in results.values() for scores in each]
    header("Hit@1, MRR", "Questions", *RANKINGS)
    for title, each in filter(lambda item: item[1], results.items()):
        columns = ([scores[name] for scores in each] for name in RANKINGS)
        cells = (f"{c.count(1) / len(c):.3f}, {statistics.fmean(c):.3f}" for c in columns)
        row(title, len(each), *cells)
    for other in list(RANKINGS)[:-1]:
        gains = [[scores["hybrid"] - scores[other]] for scores in results["All"]]
        low, high = bootstrap_interval(gains) or (0, 0)
        print(f"\nMRR of hybrid less {other}: 95% interval {low:+.3f} to {high:+.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("textbooks", type=Path)
    parser.add_argument("queries", type=Path)
    parser.add_argument("--limit", type=int, help="at most this many of the queries")
    arguments = parser.parse_args()
    books = sorted(path.parent for path in arguments.textbooks.glob("*/chapters"))
    with KnowledgeBase() as kb:
        for book in books:
            kb.load_domain(book)
            kb.ingest(text_of(book), book.name)
        quizzes(kb, books)
        structural(kb, books, arguments.queries, arguments.limit)
        costs(kb, min(books, key=lambda book: len(kb.documents(book.name))))


if __name__ == "__main__":
    main()
