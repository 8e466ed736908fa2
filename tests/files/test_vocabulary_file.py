import pytest

from kgplatform.core.errors import InputError
from kgplatform.core.vocabulary import Measure, NamedPath, PinnedQuestion, Vocabulary
from kgplatform.files.vocabulary import read_vocabulary
from tests.support import ROOT

VOCABULARY = """\
WORKS_AT = ["employed by", " on the staff of"]
Person = "human"
"Person.born" = ["year of birth"]

[relationships]
symmetric = ["KNOWS"]

[values]
"U.S.A." = ["United States"]

[paths]
"(Customer)-[PLACED]->(:Order) <-[:`PART OF`]- (Line Item)" = ["bought", "ordered"]

[measures]
"Item.price * Item.quantity" = "revenue"
Item.weight = "tonnage"

[questions]
"Who is {Person}?" = "MATCH (p {name: $Person}) RETURN p"
"""


def read(tmp_path, text):
    (tmp_path / "words.toml").write_text(text)
    return read_vocabulary(tmp_path / "words.toml")


def test_every_kind_of_entry_is_read(tmp_path):
    steps = (("PLACED", "out", "Order"), ("PART OF", "in", "Line Item"))
    assert read(tmp_path, VOCABULARY) == Vocabulary(
        words={
            "WORKS_AT": ("employed by", "on the staff of"),
            "Person": ("human",),
            "Person.born": ("year of birth",),
        },
        values={"U.S.A.": ("United States",)},
        symmetric=("KNOWS",),
        paths=(NamedPath(("bought", "ordered"), "Customer", steps),),
        measures=(
            Measure(("revenue",), "Item", ("price", "quantity")),
            Measure(("tonnage",), "Item", ("weight",)),
        ),
        questions=(PinnedQuestion("Who is {Person}?", "MATCH (p {name: $Person}) RETURN p"),),
    )


def test_the_vocabulary_of_pole_is_read():
    assert "KNOWS_SN" in read_vocabulary(ROOT / "benchmarks/pole/vocabulary.toml").symmetric


def test_a_property_may_have_the_name_of_a_section(tmp_path):
    assert read(tmp_path, 'values = ["amounts"]').words == {"values": ("amounts",)}


@pytest.mark.parametrize(
    ("text", "line", "fix"),
    [
        ('Person = "human"\nPerson.born = "birth"', 2, "quotes around a key that has a dot"),
        ('# Film\nPerson = "film"\nFilm = [1]', 3, "no list of phrases"),
        ('USA = "x"\n[values]\nUSA = [" "]', 3, "no list of phrases"),
        ('[relationships]\nKNOWS = ["knows"]', 2, "above the first section"),
        ('[paths]\nbought = "(A)-[T]->(B)"', 2, "is not a path"),
        ('[paths]\n"(A)-[T]-(B)" = "x"', 2, "direction"),
        ('[measures]\nrevenue = "Item.price"', 2, "is not a measure"),
        ('[questions]\n"Who?" = ["RETURN 1"]', 2, "no query"),
        ('[questions]\n"Is {a} near {a}?" = "RETURN $a"', 2, "{Person2}"),
        ('[questions]\n"Who is {a b}?" = "RETURN $a"', 2, "one word for each slot"),
        ('[questions]\n"Join {a}, {b}" = "RETURN $a"', 2, "a word between"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_its_fix(tmp_path, text, line, fix):
    with pytest.raises(InputError) as caught:
        read(tmp_path, text)
    (problem,) = caught.value.problems
    assert (problem.path.name, problem.line) == ("words.toml", line)
    assert fix in problem.message
