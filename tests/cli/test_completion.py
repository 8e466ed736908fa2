import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kgplatform.cli import main


def offered(*words):
    typed = {"COMP_WORDS": " ".join(["kg", *words]), "COMP_CWORD": str(len(words))}
    variables = {"_KG_COMPLETE": "complete_bash", **typed}
    result = CliRunner().invoke(main, env=variables, prog_name="kg", catch_exceptions=False)
    return result.stdout.split()


def test_bash_completes_with_the_script(kg):
    press_tab = "COMP_WORDS=(kg load-d); COMP_CWORD=1; _kg_completion kg; echo $COMPREPLY"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shell = ["bash", "-c", f"{kg('completion', 'bash').stdout}\n{press_tab}"]
    assert subprocess.check_output(shell, env=os.environ | {"PATH": path}) == b"load-domain\n"


@pytest.mark.parametrize(("shell", "sign"), [("zsh", "#compdef kg"), ("fish", "--command kg")])
def test_the_shell_is_the_users_own_unless_named(kg, monkeypatch, shell, sign):
    monkeypatch.setenv("SHELL", f"/usr/bin/{shell}")
    assert sign in kg("completion").stdout
    monkeypatch.setenv("SHELL", "/bin/dash")
    assert "bash, zsh, fish" in kg("completion", code=2).stderr


def test_domains_and_retrievers_are_offered(course):
    assert course in offered("ask", "-d", "cou")
    assert course in offered("bloom", "")
    assert offered("bench", "--retriever", "text2") == ["text2cypher"]


def test_tab_starts_no_server(tmp_path, monkeypatch):
    monkeypatch.delenv("NEO4J_URI", raising=False)
    monkeypatch.setenv("KG_HOME", str(tmp_path))
    assert offered("drop", "") == []
    assert list(tmp_path.iterdir()) == []
