"""Names as people type them. The public graphs are those on which a rival product failed."""

from collections import Counter

import pytest

from kgplatform import KnowledgeBase
from kgplatform.language.linking import linker
from kgplatform.language.linking.linker import Linker
from kgplatform.language.linking.name_index import NameIndex
from tests.support import HEADER, write_files

NAMES = """\
Chain Rule
Ohm's Law
Kirchhoff's Voltage Law
Operational Amplifier
Capacitors in Series
RNA Structure
RNA Polymerase
Quaternary Protein Structure
Diode
Ideal Gas Law
Cell Theory
Hydrogen Bonds
Plasma Membrane
CYP2C9
Thévenin's Theorem
Low-Pass Filter (LPF)""".splitlines()


@pytest.fixture(scope="module")
def ask(kb, tmp_path_factory):
    rows = "".join(f"{number},{name},,ALL\n" for number, name in enumerate(NAMES, start=1))
    folder = write_files(tmp_path_factory.mktemp("names"), {"learning-graph.csv": HEADER + rows})
    kb.load_domain(folder, name="names", embeddings=False)
    yield lambda question: kb.ask(question, "names")
    kb.drop("names")


@pytest.mark.parametrize(
    ("typed", "name", "how"),
    [
        ("ohms law", "Ohm's Law", None),
        ("thevenin theorem", "Thévenin's Theorem", None),
        ("lowpass filters", "Low-Pass Filter (LPF)", None),
        ("LPF", "Low-Pass Filter (LPF)", None),
        ("Chian Rule", "Chain Rule", "spelling"),
        ("KVL", "Kirchhoff's Voltage Law", "acronym"),
        ("op amp", "Operational Amplifier", "abbreviation"),
        ("H-bonds", "Hydrogen Bonds", "abbreviation"),
        ("series capacitors", "Capacitors in Series", "word order"),
        ("the cell membrane", "Plasma Membrane", "synonym"),
        ("the ideal gas equation", "Ideal Gas Law", "synonym"),
    ],
)
def test_a_name_is_found_and_a_loose_match_is_owned_up_to(ask, typed, name, how):
    answer = ask(f"What builds directly on {typed}?")
    assert answer.reading == f"the direct dependents of {name}"
    assert (f"as {name} ({how})" in answer.text) if how else ("Took" not in answer.text)


@pytest.mark.parametrize("typed", ["the Zener Diode", "T cells", "CYP2C8", "Product Rule"])
def test_a_neighbour_of_a_name_is_not_that_name(ask, typed):
    assert ask(f"What builds directly on {typed}?").status == "not_found"


def test_a_name_is_found_by_its_meaning_and_its_sibling_is_not(kb, load):
    names = ["Brain Imaging", "Rainwater Collection", "Tundra Biome", "Vitamin B12", "Hepatitis B"]
    names += ["Monoclonal Antibodies", "Exothermic Reactions", "Cell Theory"]
    rows = "".join(f"{number},{name},,ALL\n" for number, name in enumerate(names, start=1))
    linker = kb._catalog.open(load(HEADER + rows, embeddings=True).name).derived(Linker)
    for typed, name in [("rainwater harvesting", names[1]), ("tundra", names[2])]:
        assert [node.name for node in linker.link(typed).nodes] == [name]
    for typed in ["Vitamin B1", "Hepatitis C", "antibodies", "endothermic reactions"]:
        assert not linker.link(typed).nodes, typed


def test_a_word_of_several_names_is_ambiguous_and_never_a_substring(ask):
    answer = ask("What are the prerequisites for RNA?")
    assert answer.status == "ambiguous"
    assert sorted(answer.candidates) == ["RNA Polymerase", "RNA Structure"]


def test_a_label_outranks_a_node_of_the_same_name(kb, load):
    nodes = "id,name,kind\n1,Disease,Pathway\n2,Gout,Disease\n3,Pain,Symptom\n"
    edges = "source,type,target\n2,presents,3\n"
    domain = load({"nodes.csv": nodes, "edges.csv": edges}).name
    assert kb.ask("Which Disease nodes present Pain?", domain).items == ["Gout"]


def test_a_question_is_not_the_long_form_of_an_acronym(kb, load):
    nodes = "id,name,kind\n1,PCA,Gene\n2,Aspirin,Drug\n"
    domain = load({"nodes.csv": nodes, "edges.csv": "source,type,target\n2,binds,1"}).name
    assert kb.ask("What is the postal code of Aspirin?", domain).status != "answered"


@pytest.mark.parametrize(
    ("typed", "name"), [("机器人", "人机回环"), ("パン", "バン"), ("काम", "कम"), ("má", "mà")]
)
def test_marks_and_other_scripts_are_not_judged_as_english(kb, load, typed, name):
    domain = load(f"{HEADER}1,{name},,A\n2,Later,1,A\n", embeddings=typed == "机器人").name
    assert kb.ask(f"What depends on {typed}?", domain).status == "not_found"
    assert kb.ask(f"so what builds directly on {name}", domain).items == ["Later"]


def test_a_document_is_matched_more_strictly_than_a_question():
    index = NameIndex((name, name) for name in ("Bases", "Matrix", "Low-Pass Filter (LPF)", "WAS"))
    text = "On the basis of an LPF, it was one base. Low-pass filters, or a low pass\n\nfilter."
    assert Counter(index.occurrences(text)) == {"Low-Pass Filter (LPF)": 2, "Bases": 1}
    assert [each.things for each in index.mentions("Was it about matrices?")] == [["Matrix"]]


def test_aliases_come_from_the_data(kb, load):
    nodes = "id,name,kind,aliases\n1,Acetaminophen,Drug,Paracetamol|Tylenol\n2,Pain,Symptom,\n"
    domain = load({"nodes.csv": nodes, "edges.csv": "source,type,target\n1,RELIEVES,2\n"}).name
    answer = kb.ask("what does tylenol relieve", domain)
    assert (answer.items, "as Acetaminophen (alias)" in answer.text) == (["Pain"], True)


def test_a_large_domains_first_question_does_not_fetch_every_name(home, course, monkeypatch):
    monkeypatch.setattr(linker, "_MANY_NAMES", 5)
    with KnowledgeBase(home) as fresh, monkeypatch.context() as patch:
        patch.delattr("kgplatform.store.read.domain.Domain.nodes")
        first = fresh.ask("What are the prerequisites for limit?", course)
    assert first.items == ["Function", "Graphing"]
    with KnowledgeBase(home) as fresh:
        assert fresh.ask("What are the prerequisites for Limt?", course).items == first.items


@pytest.mark.long
@pytest.mark.parametrize(
    ("domain", "typed", "name"),
    [
        ("calculus", "Chian Rule", "Chain Rule"),
        ("circuits", "ohms law", "Ohm's Law"),
        ("circuits", "KVL", "Kirchhoff's Voltage Law"),
        ("circuits", "op amp", "Operational Amplifier"),
        ("biology", "RNA", None),
    ],
)
def test_the_same_cases_among_hundreds_of_names(kb, shared, domain, typed, name):
    kb.load_domain(shared / "ckg/domains" / domain, name="crowded", embeddings=False)
    answer = kb.ask(f"What are the prerequisites for {typed}?", "crowded")
    kb.drop("crowded")
    if name:
        assert answer.reading == f"the direct prerequisites of {name}"
    else:
        assert answer.status == "ambiguous"
        assert all("RNA" in candidate for candidate in answer.candidates)
