"""A vocabulary from the load that stores it to the retrievers that use it."""

import pytest

from kgplatform import KnowledgeBase
from kgplatform.core.errors import InputError
from kgplatform.retrievers.context import Context, Options
from kgplatform.retrievers.prompts import schema_text
from tests.support import FILMS, write_files

GRAPH = FILMS | {
    "nodes.csv": FILMS["nodes.csv"]
    + 'di2,Di Moss,Person,,\nf4,"Salt and ""Pepper\'s"" $Person",Feature Film,,2020\n'
}
WORDS = """\
DIRECTED = ["megaphone"]

[relationships]
symmetric = ["FOLLOWS"]

[values]
"Ada Stone" = ["the boss"]

[paths]
"(Person)-[ACTED_IN]->(Feature Film)<-[DIRECTED]-(Person)" = ["worked for"]

[measures]
"Person.born" = ["seniority"]

[questions]
"What is {Person}'s reel?" = '''
MATCH ({name: $Person})-[r:ACTED_IN|DIRECTED]->(film)
WITH film, type(r) AS job ORDER BY job
RETURN film, film.released AS year, collect(job) AS jobs ORDER BY year'''
"Clout of {person}" = "MATCH ({id: $person_id})-->(n) RETURN count(n) AS clout"
"Gap of {a} and {b}" = "MATCH (a {name: $a}), (b {name: $b}) RETURN a.released - b.released"
"Vintage > {number}" = "MATCH (f) WHERE f.released > $number RETURN f.name ORDER BY f.name"
"""


@pytest.fixture(scope="module")
def taught(kb, films, tmp_path_factory):
    """The domain `films` is its decoy."""
    folder = write_files(tmp_path_factory.mktemp("taught"), GRAPH | {"words.toml": WORDS})
    kb.load_domain(folder, name="taught", embeddings=False, vocabulary=folder / "words.toml")
    yield "taught"
    kb.drop("taught")


def words_file(folder, text):
    return write_files(folder, {"words.toml": text}) / "words.toml"


def stored(kb, domain):
    return kb._catalog.read(domain, lambda each: each.vocabulary)


def test_words_serve_only_their_own_domain(kb, taught, films):
    assert kb.ask("Who megaphoned Last Tide?", taught).items == ["Cy Vale"]
    assert kb.ask("Who megaphoned Last Tide?", films).status != "answered"


@pytest.mark.parametrize(
    "question",
    [
        "What is Ada Stone's reel?",
        "  WHAT is ada stone\u2019s reel",
        "What is Ada Stoen's reel?",
        "What is the boss's reel?",
    ],
)
def test_a_pinned_question_gives_its_querys_table(kb, taught, question):
    evidence = kb.ask(question, taught).evidence
    assert evidence.columns == ("film", "year", "jobs")
    assert evidence.rows == (
        ("North Wind", 1995, ["ACTED_IN"]),
        ("Salt Road", 2005, ["ACTED_IN", "DIRECTED"]),
    )
    assert [node.id for node in evidence.nodes] == ["f1", "f2"]


def test_slots_take_numbers_ids_and_names_with_any_text(kb, taught):
    assert kb.ask("clout of Di Moss (#di)?", taught).value == 3
    assert kb.ask('Gap of Salt and "Pepper\'s" $Person and Salt Road.', taught).value == 15
    cut = kb.ask("vintage > 2,000", taught, limit=2).evidence
    assert (cut.rows[0], len(cut.rows), cut.total, cut.truncated) == (("Last Tide",), 2, 3, True)


def test_a_shared_name_is_not_guessed(kb, taught):
    answer = kb.ask("Clout of Di Moss", taught)
    assert answer.status == "ambiguous"
    assert answer.evidence.candidates == ("Di Moss (#di)", "Di Moss (#di2)")
    assert "$Person_id" in kb.ask("What is Di Moss (#di)'s reel?", taught).text


@pytest.mark.parametrize(
    "question",
    [
        "Clout of Salt Road",
        "Clout of Zed Nobody",
        "Clout of Ada Stone since 2000",
        "Clout of not Ada Stone",
        "Clout of Ada Stone and Bo Reed",
        "Vintage < 2000",
        "Vintage > Salt Road",
    ],
)
def test_other_questions_do_not_get_the_pinned_answer(kb, taught, question):
    assert "pinned" not in kb.ask(question, taught).text


def test_models_are_told_the_vocabulary(kb, taught):
    text = kb._catalog.read(taught, lambda domain: schema_text(Context(domain, Options(), None)))
    assert {
        "Follow in both directions: FOLLOWS",
        "sum(born) over Person = seniority",
        "(:Person)-[:ACTED_IN]->(:`Feature Film`)<-[:DIRECTED]-(:Person) = worked for",
        "DIRECTED = megaphone",
        '"Ada Stone" = the boss',
    } <= set(text.splitlines())
    assert "Clout of {person} = MATCH" in text


def test_kg_synonyms_adds_what_fits_the_domain(home, taught, tmp_path, monkeypatch):
    text = 'DIRECTED = "clapperboard"\nGene = "locus"\n[questions]\n'
    text += '"Gene tally" = "MATCH (g:Gene) RETURN count(g)"'
    monkeypatch.setenv("KG_SYNONYMS", str(words_file(tmp_path, text)))
    with KnowledgeBase(home) as kb:
        for verb in ("megaphoned", "clapperboarded"):
            assert kb.ask(f"Who {verb} Last Tide?", taught).items == ["Cy Vale"]
        assert kb.ask("Gene tally", taught).status != "answered"


def test_a_vocabulary_is_kept_exported_and_removed(kb, kg, tmp_path):
    folder = write_files(tmp_path / "kept-words", FILMS)
    file = words_file(tmp_path, 'DIRECTED = "helm"\nFOLLOWS = "stalk"\n')
    kg("load-domain", folder, "--no-embeddings", "--vocabulary", file)
    write_files(folder, {"edges.csv": FILMS["edges.csv"].replace("FOLLOWS", "FOLLOWED")})
    (result,) = kb.load_domain(folder, embeddings=False)
    assert any("Line 2" in each and "'FOLLOWED'" in each for each in result.warnings)
    assert stored(kb, "kept-words").words == {"DIRECTED": ("helm",)}

    kb.export("kept-words", out := tmp_path / "out")
    assert (out / "vocabulary.toml").read_text() == file.read_text()
    empty = words_file(tmp_path, "")
    kb.load_domain(out, name="kept-words", embeddings=False, vocabulary=empty)
    assert not stored(kb, "kept-words").words
    kb.drop("kept-words")


def test_a_registered_graph_takes_a_vocabulary(kb, kg, tmp_path):
    kb.cypher("CREATE (:Yacht {name: 'Gull', berths: 4})", write=True)
    text = '[questions]\n"Room on {Yacht}" = "MATCH (y {name: $Yacht}) RETURN y.berths"'
    register = ("register", "yachts", "--label", "Yacht", "--no-embeddings")
    kg(*register, "--vocabulary", words_file(tmp_path, text))
    kg(*register)
    assert kb.ask("room on gull", "yachts").value == 4
    kb.drop("yachts")
    kb.cypher("MATCH (y:Yacht) DELETE y", write=True)


def test_a_vocabulary_that_does_not_fit_stops_the_load(kb, tmp_path):
    lines = {
        'Persn = "x"': "Did you mean 'Person'?",
        '"Person.borne" = "x"': "Did you mean 'Person.born'?",
        "[relationships]": None,
        'symmetric = ["follows"]': "Did you mean 'FOLLOWS'?",
        "[paths]": None,
        '"(Person)<-[DIRECTED]-(Feature Film)" = "x"': "'(Person)-[DIRECTED]->(Feature Film)'?",
        "[measures]": None,
        '"Person.name" = "x"': "not a property that holds numbers",
        "[questions]": None,
        'a = "MATCH (n:Person) SET n.born = 1"': "not read-only",
        'b = "MATCH (n:People)-->() RETURN n"': "'People' is not a label",
        'c = "MATCH (n) RETRUN n"': "RETRUN",
        'd = "RETURN $who"': "Put {who} in the question",
        '"e {who}" = "RETURN 1"': "Use $who",
    }
    file = words_file(tmp_path, "\n".join(lines))
    with pytest.raises(InputError) as caught:
        kb.load_domain(write_files(tmp_path / "misfit", FILMS), vocabulary=file)
    fixes = {number: fix for number, fix in enumerate(lines.values(), start=1) if fix}
    assert [problem.line for problem in caught.value.problems] == list(fixes)
    assert all(fixes[problem.line] in problem.message for problem in caught.value.problems)
    assert "misfit" not in [row["name"] for row in kb.domains()]
