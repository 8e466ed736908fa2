"""Pins the jars of a Neo4j release. Needs `mvn`. Usage: python scripts/lock_neo4j.py 5.26.30"""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

LOCK = Path(__file__).parent.parent / "kgplatform" / "runtime" / "jars.lock"
POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>local</groupId><artifactId>closure</artifactId><version>1</version>
<dependencies><dependency>
<groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version>
</dependency></dependencies></project>"""


def lock_line(jar: Path, repository: Path) -> str:
    *group, artifact, version, _ = jar.relative_to(repository).parts
    classifier = jar.stem.removeprefix(f"{artifact}-{version}").removeprefix("-")
    content = jar.read_bytes()
    coordinate = f"{'.'.join(group)}:{artifact}:{version}:{classifier}"
    return f"{coordinate} {len(content)} {hashlib.sha256(content).hexdigest()}\n"


def main(version: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        repository = Path(folder, "lib")
        Path(folder, "pom.xml").write_text(POM.format(version=version))
        options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout=true"]
        copy = ["mvn", "-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=lib"]
        subprocess.run([*copy, *options], cwd=folder, check=True)
        lines = sorted(lock_line(jar, repository) for jar in repository.rglob("*.jar"))
    LOCK.write_text("".join(lines))


if __name__ == "__main__":
    main(sys.argv[1])
