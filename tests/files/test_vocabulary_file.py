from kgplatform.core.vocabulary import Measure, NamedPath, PinnedQuestion, Vocabulary
from kgplatform.files.vocabulary import read_vocabulary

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
