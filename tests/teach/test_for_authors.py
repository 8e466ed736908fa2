import pytest

from kgplatform.core.errors import InputError
from tests.support import COURSE, FILMS, HEADER, write_files


def names(nodes):
    return [node.name for node in nodes]


def test_a_course_is_analyzed(kg, course):
    found = kg("analyze", course, "--top", 2, "--json").json
    assert [(b["concept"]["name"], b["needs"], b["blocks"]) for b in found["bottlenecks"]] == [
        ("Limit", 2, 7),
        ("Derivative", 4, 3),
    ]
    hubs = [(hub["concept"]["name"], hub["dependents"]) for hub in found["hubs"]]
    assert hubs == [("Function", 4), ("Limit", 3)]
    (edge,) = found["redundant_edges"]
    assert [node["name"] for node in (edge["concept"], *edge["through"], edge["prerequisite"])] == [
        *("Limit", "Graphing", "Function")
    ]
    assert found["categories"][0] == {
        "name": "Foundations",
        "concepts": 5,
        "share": 0.3571,
        "oversized": False,
    }
    assert found["early_uses"] is None
    assert "Orphans: none" in kg("analyze", "-d", course).stdout


def test_orphans_islands_cycles_and_a_lopsided_category(kb, kg, load):
    rows = "1,A,,W\n2,B,1|3,W\n3,C,2,W\n4,Alone,,W\n5,E,,X\n6,F,5,Y\n7,G,3,Z\n"
    name = load(HEADER + rows).name
    found = kb.analyze(name)
    assert (names(found.orphans), names(found.dead_ends)) == (["Alone"], ["F", "G"])
    assert [names(group) for group in found.islands + found.cycles] == [["E", "F"], ["B", "C"]]
    assert [each.name for each in found.categories if each.oversized] == ["W"]
    assert "oversized" in kg("analyze", name).stdout


def test_concepts_that_the_chapters_use_before_their_prerequisites(kb, kg, load, tmp_path):
    name = load(COURSE).name
    chapters = {
        "2.md": "# One\n\nA function has a slope. The derivative comes into it.\n",
        "9.md": "# Two\n\nGraphing shows the derivative, and the chain rule.\n",
        "10.md": "# Three\n\nAt last, the limit.\n",
    }
    book = write_files(tmp_path / "book", {"about.md": "We cover the limit, and graphing."})
    write_files(book / "chapters", chapters)
    kb.ingest(book, name, embeddings=False)
    found = [
        (u.concept.name, u.used_in, u.passages, u.prerequisite.name, u.introduced_in)
        for u in kb.analyze(name).early_uses
    ]
    assert found == [
        ("Derivative", "2.md", 2, "Limit", "10.md"),
        ("Slope", "2.md", 1, "Graphing", "9.md"),
    ]
    assert "Introduced in" in kg("analyze", name).stdout


def test_a_diff_tells_renumbering_from_renaming(kb, kg, load, tmp_path):
    name = load(HEADER + "1,A,,X\n2,B,1,X\n3,C,2,X\n7,Old Name,1,X\n8,Gone,1,X\n").name
    edited = tmp_path / "edited.csv"
    edited.write_text(HEADER + "1,A,,X\n2,New,1,X\n3,B,1,X\n4,C,3|2,Y\n7,New Name,1,X\n")
    changes = kb.diff(edited, name)
    assert (names(changes.added), names(changes.removed)) == (["New"], ["Gone"])
    assert {change.node.name: change.fields for change in changes.changed} == {
        "B": {"id": ("2", "3")},
        "C": {"id": ("3", "4"), "category": ("X", "Y")},
        "New Name": {"name": ("Old Name", "New Name")},
    }
    edges = [(e.source.name, e.target.name) for e in changes.added_edges + changes.removed_edges]
    assert edges == [("New", "A"), ("C", "New"), ("Gone", "A")]
    printed = kg("diff", edited, "-d", name, "--exit-code", code=1).stdout
    assert "+ C -[DEPENDS_ON]-> New" in printed
    assert kb.find("Gone", name)


def test_what_was_added_by_hand_is_no_difference(kb, kg, load, tmp_path):
    name = load(COURSE).name
    kb.cypher(
        "MATCH (n:Concept {domain: $name, id: '1'}) SET n.note = 'mine' "
        "CREATE (:Concept:Kg {domain: $name, id: 'x', name: 'Mine'})-[:DEPENDS_ON]->(n)",
        {"name": name},
        write=True,
    )
    assert kg("diff", tmp_path / name, "--exit-code").stdout == f"The file matches {name}.\n"


def test_a_diff_of_any_graph_and_of_a_faulty_file(kb, kg, course, films, tmp_path):
    edges = FILMS["edges.csv"].replace("f1,40", "f1,45")
    changes = kb.diff(write_files(tmp_path / "films", FILMS | {"edges.csv": edges}))
    ratings = [edge.properties["rating"] for edge in changes.removed_edges + changes.added_edges]
    assert (ratings, len(changes)) == ([40, 45], 2)
    file = tmp_path / "faulty.csv"
    file.write_text(HEADER + "1,A,2,X\n2,B,1,X\n")
    assert "cycle" in kg("diff", file, "-d", course, "--json").json["warnings"][0]
    file.write_text(HEADER + "1,A,9,X\n")
    with pytest.raises(InputError, match="line 2"):
        kb.diff(file, course)
