"""Help, errors and parsing, wherever `kg` differs from what typer does by default."""

import re
import subprocess
import sys

import pytest
from typer.main import get_command

from kgplatform import KgError, KnowledgeBase
from kgplatform.cli import main


def commands(command, words=()):
    yield words, command
    for name, below in getattr(command, "commands", {}).items():
        yield from commands(below, (*words, name))


def test_every_help_text_is_shown_whole_in_80_columns(kg, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for words, command in commands(get_command(main)):
        shown = kg(*words, "-h").stdout
        parameters = [each for each in command.params if not each.hidden]
        assert all(each.help for each in parameters), words
        texts = [command.help, *(f"{each.help} {each.metavar or ''}" for each in parameters)]
        assert [word for word in " ".join(texts).split() if word not in shown] == [], words
        assert "…" not in shown, words


@pytest.mark.parametrize("group", [[], ["server"], ["build"]])
def test_a_group_without_a_command_prints_its_help_on_stderr(kg, group):
    result = kg(*group, code=2)
    assert "Usage:" in result.stderr
    assert result.stdout == ""


def test_errors_are_plain_lines_and_never_markup(kg):
    name = "[/red]" + "x" * 100
    assert f"\nError: No such command '{name}'.\n" in kg(name, code=2).stderr
    assert re.fullmatch(rf"Error: {re.escape(name)}.*\n", kg("validate", name, code=1).stderr)


def test_an_interrupt_exits_1(kg, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(KnowledgeBase, "domains", interrupt)
    assert kg("domains", code=1).stderr == "\nAborted!\n"


@pytest.mark.parametrize(
    ("typed", "passed"),
    [
        ("", (None, None, None)),
        ("--resume --generate --judge", ("latest", "direct", True)),
        ("--judge -d x --resume", ("latest", None, True)),
        ("--resume 7 --generate=refine --judge openai:m", ("7", "refine", "openai:m")),
    ],
)
def test_three_options_of_bench_may_go_without_a_value(kg, monkeypatch, typed, passed):
    def report_arguments(*_, resume, generate, judge, **__):
        raise KgError(repr((resume, generate, judge)))

    monkeypatch.setattr(KnowledgeBase, "bench", report_arguments)
    assert kg("bench", *typed.split(), code=1).stderr == f"Error: {passed}\n"


def imported_by(*arguments):
    command = [sys.executable, "-v", "-m", "kgplatform", *arguments]
    log = subprocess.run(command, capture_output=True, check=True).stderr
    return set(re.findall(r"^import '(.*?)'", log.decode(), re.MULTILINE))


def test_help_and_ask_import_nothing_slow_that_they_do_not_need(course):
    for_help, for_ask = imported_by("--help"), imported_by("ask", "What is Limit?", "-d", course)
    assert for_help & {"rich", "neo4j", "pydantic", "kgplatform.plan"} == {"rich"}
    assert for_ask & {"rich", "neo4j", "pandas"} == {"neo4j"}
