"""The manual is complete, and its examples run."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.core import TyperGroup
from typer.main import get_command

from kgplatform.cli import main
from tests.manual import PAGES, SHELLS, TEXT, blocks, mentions
from tests.support import ROOT

KG = get_command(main)
# These would take minutes, or stop the server under the other tests. Each file has such a line.
RUN_ELSEWHERE = {
    "make demo": ("tests/test_installed.py", '"demo"'),
    "make test": (".ci/run", "make test"),
    "kg backup": ("tests/runtime/test_backups.py", 'kg("backup"'),
    "kg restore": ("tests/runtime/test_backups.py", 'kg("restore"'),
}
# Anything else could reach a network or a model, or change the machine.
HARMLESS = ("cat", "cp", "echo", "eval", "kg", "mkdir", "printf")
DATA = ("", "csv", "json", "markdown", "mermaid", "text", "toml", "yaml")


@pytest.fixture
def beside_the_samples(kb, tmp_path, monkeypatch):
    for folder in ("import", "benchmarks"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    kb.load_domain("import/music-theory")
    before = {row["name"] for row in kb.domains()}
    yield
    for name in {row["name"] for row in kb.domains()}:
        if name not in before or (name == "music-theory" and kb.documents(name)):
            kb.drop(name)


def command_names(group, prefix="kg"):
    for name, command in group.commands.items():
        is_group = isinstance(command, TyperGroup)
        yield from command_names(command, f"{prefix} {name}") if is_group else [f"{prefix} {name}"]


def test_every_command_and_setting_is_documented():
    assert [name for name in command_names(KG) if f"`{name}`" not in TEXT["reference.md"]] == []
    settings = re.findall(
        r'"((?:KG|NEO4J)_\w+)"', (ROOT / "kgplatform/core/settings.py").read_text()
    )
    assert settings
    assert [name for name in settings if f"`{name}`" not in "".join(TEXT.values())] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", TEXT[page.name])
    assert [link for link in links if not (page.parent / link).exists()] == []


def unknown_words(line):
    """The command or options of a `kg` line that do not exist. Capitals are placeholders."""
    words = re.sub(r"\"[^\"]*\"|'[^']*'|[\[\]]|\s[#|>&].*", " ", line).split()[1:]
    command = KG
    while isinstance(command, TyperGroup) and words and words[0][0].islower():
        if not (command := command.commands.get(name := words.pop(0))):
            return [name]
    known = {"--help", *(flag for p in command.params for flag in (*p.opts, *p.secondary_opts))}
    return [word for word in words if word[0] == "-" and word.partition("=")[0] not in known]


@pytest.mark.parametrize("name", TEXT)
def test_even_commands_that_cannot_run_here_exist(name):
    lines = [command.text for block in blocks(name) for command in block.commands()]
    lines = [line for line in lines if line.startswith("kg ")] + mentions(name)
    assert {line: wrong for line in lines if (wrong := unknown_words(line))} == {}


def test_a_wrong_command_would_be_noticed():
    assert unknown_words("kg server restart") == ["restart"]
    assert unknown_words('kg ask "a --b" -d DOMAIN --retreiver ckg') == ["--retreiver"]


@pytest.mark.parametrize("name", TEXT)
def test_every_example_runs_or_says_what_it_needs(beside_the_samples, name, kb, kg, capsys):
    for block in (block for block in blocks(name) if not block.needs):
        if block.language == "python":
            exec(compile(block.code, block.place, "exec"), {})
            assert capsys.readouterr().out.strip() not in ("", "[]"), block.place
        elif block.language == "cypher":
            assert kb.cypher(block.code), block.place
        elif block.language in SHELLS:
            for command in block.commands():
                assert command.shown in run(command, block.place, kg), block.place
        else:
            assert block.language in DATA, block.place
            assert not re.search(r"^(\$ )?kg ", block.code, re.MULTILINE), block.place


def run(command, place, kg):
    if elsewhere := RUN_ELSEWHERE.get(" ".join(command.text.split()[:2])):
        assert elsewhere[1] in (ROOT / elsewhere[0]).read_text()
        return ""
    assert command.text.split()[0] in HARMLESS, f"{place}: put <!-- needs: WHAT --> above it"
    if command.is_plain_kg:
        return kg(*command.words[1:]).stdout
    shell = ["bash", "-e", "-o", "pipefail", "-c", command.text]
    return subprocess.check_output(shell, stdin=subprocess.DEVNULL, text=True)
