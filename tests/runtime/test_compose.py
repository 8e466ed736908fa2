import os
import shutil
import subprocess

import pytest
import yaml

from kgplatform.runtime.jars import pinned_jars
from kgplatform.runtime.launch import SAFEGUARDS
from tests.other_servers import COMPOSE_FOLDER

SERVICE = yaml.safe_load((COMPOSE_FOLDER / "compose.yaml").read_text())["services"]["neo4j"]


def test_it_has_the_managed_servers_safeguards_and_no_other_settings_but_memory():
    managed = dict(line.split("=", 1) for line in SAFEGUARDS.splitlines() if "=" in line)
    composed = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in SERVICE["environment"].items()
        if not name.startswith(("NEO4J_AUTH", "NEO4J_server_memory"))
    }
    assert managed["dbms.usage_report.enabled"] == "false"
    assert composed == managed


def test_it_is_the_same_release_line_on_loopback_only():
    (version,) = (jar.version for jar in pinned_jars() if jar.artifact == "neo4j")
    assert SERVICE["image"] == f"neo4j:{version.rpartition('.')[0]}-community"
    assert {port.partition(":")[0] for port in SERVICE["ports"]} == {"127.0.0.1"}


def test_compose_accepts_it_but_not_without_a_password():
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    if not shutil.which(compose[0]) or subprocess.run([*compose, "version"]).returncode:
        pytest.skip("Docker Compose is not installed")

    def config(**variables):
        options = {"cwd": COMPOSE_FOLDER, "env": os.environ | variables, "text": True}
        return subprocess.run([*compose, "config"], capture_output=True, **options)

    assert "NEO4J_AUTH: neo4j/long-enough" in config(NEO4J_PASSWORD="long-enough").stdout
    assert "Set NEO4J_PASSWORD" in config().stderr
