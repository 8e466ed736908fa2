"""The manual is complete, and its examples run."""

import re
import shlex

import click
import pytest

from kgplatform.cli import main
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXT = {page.name: page.read_text(encoding="utf-8") for page in PAGES}


@pytest.fixture
def beside_the_samples(kb, tmp_path, monkeypatch):
    (tmp_path / "import").symlink_to(ROOT / "import")
    monkeypatch.chdir(tmp_path)
    kb.load_domain("import/music-theory")


def command_names(group, prefix="kg"):
    for name, command in group.commands.items():
        is_group = isinstance(command, click.Group)
        yield from command_names(command, f"{prefix} {name}") if is_group else [f"{prefix} {name}"]


def test_every_command_and_setting_is_documented():
    assert [name for name in command_names(main) if f"`{name}`" not in TEXT["reference.md"]] == []
    settings = re.findall(r'"((?:KG|NEO4J)_\w+)"', (ROOT / "kgplatform/config.py").read_text())
    assert settings
    assert [name for name in settings if f"`{name}`" not in "".join(TEXT.values())] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", TEXT[page.name])
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("name", [name for name in TEXT if "```python" in TEXT[name]])
def test_the_python_examples_print_something(beside_the_samples, name, capsys):
    for code in re.findall(r"```python\n(.*?)```", TEXT[name], re.DOTALL):
        exec(code, {})
        assert capsys.readouterr().out.strip() not in ("", "[]")


def test_the_readmes_commands_print_what_it_shows(beside_the_samples, kg):
    steps = re.findall(r"^\$ kg (.*)\n([^$`]*)", TEXT["README.md"], re.MULTILINE)
    assert steps
    for command, shown in steps:
        assert shown in kg(*shlex.split(command)).stdout


def test_the_example_questions_are_answered(beside_the_samples, kb):
    table = TEXT["asking.md"].partition("## An answer")[0]
    questions = re.findall(r"\| `(.*)` \|", table)
    assert len(questions) == 12
    assert {kb.ask(question, "music-theory").status for question in questions} == {"answered"}
