"""The command that gives a tour of the others, on the bundled sample."""

import shlex
from pathlib import Path

from kgplatform.cli.ask import print_answer
from kgplatform.cli.bench import print_report
from kgplatform.cli.connection import knowledge_base
from kgplatform.cli.domains import print_loads
from kgplatform.cli.output import say
from kgplatform.core.bundled import DEFAULT_SAMPLE


def demo() -> None:
    """Load a sample course, ask it questions, and benchmark it."""
    kb, name = knowledge_base(), DEFAULT_SAMPLE.name
    for taken in (row["name"] for row in kb.domains() if row["name"].casefold() == name):
        sources = kb.show(taken)["sources"]
        if [Path(source).parts[-3:-1] for source in sources] != [DEFAULT_SAMPLE.parts[-2:]]:
            name = f"{name}-sample"  # The user's own domain of that name must not be replaced.

    _show_command("load-domain", str(DEFAULT_SAMPLE))
    print_loads(kb.load_domain(DEFAULT_SAMPLE, name=name), as_json=False)

    questions = (DEFAULT_SAMPLE / "demo-questions.txt").read_text(encoding="utf-8").splitlines()
    for question in questions:
        explain = question == questions[-1]
        _show_command("ask", question, "-d", name, *["--explain"] * explain)
        print_answer(kb.ask(question, name), explain)

    _show_command("bench", "-d", name, "--retriever", "ckg", "--retriever", "random")
    print_report(kb.bench(name, retrievers=["ckg", "random"]), breakdowns=["by_category"])
    say("\nNext: `kg load-domain` with a graph of your own. `kg server stop` ends Neo4j.")


def _show_command(*arguments: str) -> None:
    say(f"\n$ kg {shlex.join(arguments)}", bold=True, fg="green")
