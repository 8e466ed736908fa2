"""Lists the classes that Neo4j loads in everyday use, for runtime/class_archive.py.

Run it after pinning other jars. Usage: python scripts/list_classes.py
"""

import gzip
import re
import tempfile
from pathlib import Path

from kgplatform import KnowledgeBase
from kgplatform.core.bundled import SAMPLES
from kgplatform.runtime import launch
from kgplatform.runtime.class_archive import CLASS_LIST

LONGEST_LINE = 4_000  # Java refuses a list with a line of over 4,096 characters.
QUESTIONS = {
    "music-theory": [
        "What are the prerequisites for Fugue?",
        "what do i need before cadneces",
        "What is the prerequisite chain from Beat to Polyrhythm?",
        "How does Triads relate to Cadences?",
        "which 3 concepts have the most dependents",
        "how many concepts are in each category",
        "which concepts have no prerequisites",
        "What is Fugue?",
        "what comes after notes that are played together",
    ],
    "staff": [
        "who works on the projects that Ann works on",
        "average age of the people who work on Dam",
        "which person works on the most projects",
        "people older than the average age",
        "list the names and ages of people, oldest first",
    ],
}
STAFF = {
    "nodes.csv": "id,name,type,age\n1,Ann,Person,30\n2,Bob,Person,40\n3,Dam,Project,\n",
    "edges.csv": "source,type,target\n1,WORKS_ON,3\n2,WORKS_ON,3\n",
}


def load(kb: KnowledgeBase, staff: Path) -> None:
    staff.mkdir()
    for name, text in STAFF.items():
        (staff / name).write_text(text)
    for path in (SAMPLES, staff, staff):
        kb.load_domain(path)
    kb.ingest(SAMPLES / "python-programming" / "course-description.md", "python-programming")


def use(kb: KnowledgeBase) -> None:
    for domain, questions in QUESTIONS.items():
        for question in questions:
            kb.ask(question, domain)
    kb.ask("Who is the course for?", "python-programming")
    kb.search("harmony", "music-theory")
    kb.plan("Fugue", "music-theory")
    kb.cypher("MATCH (n:Concept)-[r]->(m) RETURN n, r, m LIMIT 5")
    kb.drop("staff")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        launch._JVM_FLAGS += (f"-XX:DumpLoadedClassList={folder}/%p.classes",)
        # A first start and a later one load different classes.
        for work in (lambda kb: load(kb, Path(folder, "staff")), use):
            with KnowledgeBase(Path(folder, "home")) as kb:
                try:
                    work(kb)
                finally:
                    kb.server.stop()
        text = "".join(path.read_text() for path in sorted(Path(folder).glob("*.classes")))
    lines = dict.fromkeys(re.sub(r" id: \d+$", "", line) for line in text.splitlines())
    kept = (line for line in lines if len(line) < LONGEST_LINE and " source: " not in line)
    CLASS_LIST.write_bytes(gzip.compress("".join(f"{line}\n" for line in kept).encode(), mtime=0))


if __name__ == "__main__":
    main()
