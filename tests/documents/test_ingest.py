import shutil

import pytest

from kgplatform.plan.evidence import Cypher
from kgplatform.store.text.writer import TextWriter
from kgplatform.store.write import writer
from tests.documents.pdfs import pdf
from tests.support import COURSE, stored, write_files

TEA = (
    "# Tea\nGreen tea is steeped at 80 degrees.\n\n# Coffee\nEspresso takes nine bars of pressure."
)


def texts(kb, name):
    query = "MATCH (c:Chunk {domain: $name}) RETURN c.text AS text"
    return sorted(row["text"] for row in kb.cypher(query, {"name": name}))


def test_what_can_be_read_goes_in_and_the_rest_is_listed(ingest, kb, name):
    files = {"a.md": TEA, "b.pdf": pdf("Cover", "Yeast makes dough rise."), "scan.pdf": pdf("")}
    result = ingest(files | {"logo.png": b"\x89PNG"})
    assert (result["documents"], result["chunks"]) == (2, 4)
    assert [each["source"] for each in result["failed"]] == ["notes/scan.pdf"]
    answer = kb.ask("Why does dough rise?", name)
    assert (answer.retriever, answer.text) == (
        "hybrid",
        "Yeast makes dough rise. (notes/b.pdf, page 2)",
    )


def test_with_nothing_readable_no_domain_is_made(ingest, kb, name):
    assert len(ingest({"a.pdf": b"no"}, code=1)["failed"]) == 1
    assert name not in [row["name"] for row in kb.domains()]


def test_only_what_changed_is_redone(ingest, kb, name, tmp_path):
    ingest({"a.md": TEA, "b.txt": "Rye is a grain."})
    assert [ingest({})[key] for key in ("documents", "changed", "embedded")] == [2, 0, 0]
    result = ingest({"a.md": TEA.replace("nine", "ten")})
    assert (result["changed"], result["embedded"]) == (1, 1)
    assert not any("nine" in text for text in texts(kb, name))
    assert kb.ingest(tmp_path / "notes" / "a.md", name).changed == 0

    assert ingest({"b.txt": b"\0\1 not text" + b"a" * 50})["failed"]
    assert "Rye is a grain." in texts(kb, name)
    (tmp_path / "notes" / "b.txt").unlink()
    assert ingest({})["removed"] == ["notes/b.txt"]

    moved = shutil.move(tmp_path / "notes", tmp_path / "elsewhere" / "notes")
    assert (kb.ingest(moved, name).embedded, len(kb.documents(name))) == (0, 1)


def test_excluded_files_stay_out_until_the_patterns_change(ingest, kb, kg, name, tmp_path):
    def names(*options):
        ingest({}, "--no-embeddings", *options)
        return [row["name"].removeprefix("notes/") for row in kb.documents(name)]

    everything = ["a.md", "one/quiz-1.md", "one/sims/b.md"]
    (tmp_path / "notes/one/sims").mkdir(parents=True)
    ingest(dict.fromkeys(everything, TEA), "--no-embeddings")
    assert names("--exclude", "quiz*", "--exclude", "sims/", "--exclude", "no*") == ["a.md"]
    assert names() == ["a.md"]
    assert names("--exclude", "one/*.md") == ["a.md", "one/sims/b.md"]
    refused = kg("ingest", tmp_path / "notes", "-d", name, "--exclude", "*.md", code=2)
    assert "leaves no file" in refused.stderr
    assert names("--exclude", "") == everything


def test_files_of_one_name_are_both_kept(kb, name, tmp_path):
    for folder in ("one", "two"):
        kb.ingest(write_files(tmp_path / folder, {"a.md": folder}) / "a.md", name, embeddings=False)
    assert [row["name"] for row in kb.documents(name)] == ["a.md", "two/a.md"]
    assert kb.ask("two: AND (input/output~", name, retriever="rag").status == "not_found"
    assert kb.ask("two", name, retriever="rag").evidence.passages[0].source == "two/a.md"
    assert kb.ingest(tmp_path / "one", name).embedded == 2


def test_a_fact_in_a_long_chunks_last_sentence_is_found(ingest, kb, name):
    filler = "The committee reviewed the quarterly budget and approved the minutes. " * 40
    files = {f"{n}.md": f"Lighthouses guide ships at night, says report {n}." for n in range(6)}
    ingest(files | {"long.md": f"{filler}The lighthouse keeper's parrot is called Admiral."})
    answer = kb.ask("What is the keeper's parrot called?", name, retriever="rag")
    assert answer.evidence.passages[0].source == "notes/long.md"
    assert answer.text.startswith("The lighthouse keeper's parrot is called Admiral.")


def test_a_document_is_stored_whole_or_not_at_all(ingest, kb, name, monkeypatch):
    ingest({"a.md": TEA})
    before = texts(kb, name)

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(TextWriter, "_send", interrupt)
        with pytest.raises(AttributeError):  # An aborted command prints no JSON.
            ingest({"a.md": "Something else."}, code=1)
    assert texts(kb, name) == before
    assert ingest({})["changed"] == 1


@pytest.mark.parametrize("in_place", [True, False])
def test_a_reload_keeps_the_text_and_links_new_concepts(
    load, ingest, kb, name, monkeypatch, in_place
):
    load(COURSE)
    graph = stored(kb, name)
    ingest({"a.md": "Limits lead to the integral."}, "--no-embeddings")
    assert stored(kb, name) == graph
    monkeypatch.setattr(writer, "MOST_CHANGES_IN_ONE_TRANSACTION", 1000 * in_place)
    load(COURSE["learning-graph.csv"] + "15,Integral,5,DERIV\n")
    query = "MATCH (:Chunk {domain: $name})-[:MENTIONS]->(n) RETURN n.name AS name ORDER BY name"
    assert [row["name"] for row in kb.cypher(query, {"name": name})] == ["Integral", "Limit"]


def test_an_export_says_that_it_leaves_the_text(load, ingest, kg, name, tmp_path):
    ingest({"a.md": "It rains."}, "--no-embeddings")
    assert "no graph" in kg("export", name, "--out", tmp_path / "out", code=1).stderr
    load(COURSE)
    assert "not the text" in kg("export", name, "--out", tmp_path / "out").stderr


def test_an_empty_name_removes_nothing(ingest, kg, name, tmp_path, monkeypatch):
    ingest({"a.md": TEA}, "--no-embeddings")
    monkeypatch.chdir(tmp_path)
    assert "has no document" in kg("remove", "", "-d", name, code=1).stderr


@pytest.mark.parametrize("command", ["remove", "drop"])
def test_nothing_is_left_behind(ingest, kb, kg, name, command):
    def size():
        nodes = kb.cypher("MATCH (n:KgText|KgWindow|KgLeftover) RETURN count(n) AS n")
        return nodes, kb._database.read(Cypher("SHOW INDEXES YIELD name RETURN count(name)"))

    # The sizes start from a used database. A domain keeps its index of names until it is dropped.
    ingest({"a.md": {"remove": "We met Ada Stone.", "drop": "It rains."}[command]})
    kb.remove("notes/a.md", name)
    before = size()
    ingest({"a.md": TEA})
    assert "Did you mean notes/a.md" in kg("remove", "notes/b.md", "-d", name, code=1).stderr
    kg(*{"remove": ["remove", "notes", "-d", name], "drop": ["drop", name, "--yes"]}[command])
    assert size() == before


def test_a_new_file_does_not_replace_a_namesake_whose_folder_has_moved(kb, name, tmp_path):
    for year in ("2023", "2024"):
        write_files(tmp_path / year, {"report.md": f"The harvest of {year} was good."})
    kb.ingest(tmp_path / "2023/report.md", name, embeddings=False)
    (tmp_path / "2023").rename(tmp_path / "archive")
    kb.ingest(tmp_path / "2024/report.md", name, embeddings=False)
    kb.ingest(tmp_path / "archive/report.md", name, embeddings=False)
    assert [row["name"] for row in kb.documents(name)] == ["2024/report.md", "report.md"]
    assert texts(kb, name) == [f"The harvest of {year} was good." for year in ("2023", "2024")]
