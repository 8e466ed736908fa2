"""What stops a reading however sure the model is, and what is added to one."""

from datetime import date

import numpy as np
import pytest

from kgplatform.language.linking.linker import Linker
from kgplatform.language.reader import literals
from kgplatform.language.reader.acceptance import features, objection
from kgplatform.language.reader.catalog import catalog_of
from kgplatform.language.reader.links import SchemaLinker
from kgplatform.language.reader.network import shipped
from kgplatform.language.reader.plans import understood
from kgplatform.language.reader.readings import Reading
from kgplatform.language.reader.search import Found
from kgplatform.language.reader.values import Values, index_of
from training.examples import replayed
from training.notation import Meaning
from training.pattern import Choices, Pattern

TODAY = date(2023, 2, 1)


@pytest.fixture(scope="module")
def read(kb, shop):
    """Takes a question to have some meaning, and gives that reading with the question's links."""
    domain = kb._catalog.open(shop)
    linker = SchemaLinker(catalog_of(domain, domain.vocabulary), shipped().lexicon)

    def read_as(question, meaning):
        linked, pattern = linker.link(question, TODAY), Pattern()

        def words(quoted, *_):
            start = question.index(quoted[1:-1])
            return linked.question.span_at(start, start + len(quoted) - 2)

        wanted = Meaning(linker.catalog, pattern, words).sketch(meaning)
        _, sketch = replayed(linked, list(Choices(pattern, linker.catalog).of(wanted)))
        used = np.array([any(linked.names(i, slice(p, p + 1)) for i in sketch.items)
                         for p in range(len(linked.words))], np.float32)  # fmt: skip
        used[[place for span in sketch.spans() for place in span.places]] = 1
        values = Values(linked, domain.derived(Linker), index_of, TODAY, ())
        answer = kb.run(understood(sketch, linker.catalog, values).plan, shop)
        return Reading(0.9, Found(0.9, sketch, used), answer.evidence), linked

    return read_as


@pytest.mark.parametrize(
    ("question", "meaning", "why"),
    [
        ("customers in spain", "list Customer", "'spain'"),
        ("customers not in Spain", 'list Customer; where .country = "Spain"', "'not'"),
        ("invoices from March 2021", 'list Invoice; where .issued = "2021"', "'March 2021'"),
        ("invoices above 2.5 million", 'list Invoice; where .total > "2.5"', "'2.5 million'"),
        ("how many men are customers", "count Customer", "'men'"),
        ("What are their ages?", "list Customer; show .age", "earlier answer"),
    ],
)
def test_a_reading_that_drops_a_part_is_objected_to(read, question, meaning, why):
    assert why in objection(*read(question, meaning), "tables", ())


@pytest.mark.parametrize(
    ("question", "meaning"),
    [
        ("customers not in Spain", 'list Customer; where .country != "Spain"'),
        ("no. of customers in spain", 'count Customer; where .country = "spain"'),
        ("invoices from March 2021", 'list Invoice; where .issued = "March 2021"'),
    ],
)
def test_a_whole_reading_is_not(read, question, meaning):
    assert objection(*read(question, meaning), "tables", ()) == ""


def test_every_feature_has_a_weight_and_a_close_rival_rules_a_reading_out(read):
    reading, linked = read("customers", "list Customer")
    for kind in shipped().settings["thresholds"]:
        assert (
            set() < set(features(reading, linked, kind, ())) <= set(shipped().settings["weights"])
        )
    reading.chance, reading.rival = 0.55, 0.4
    assert not features(reading, linked, "tables", ())


def test_a_name_is_shown_for_an_id_that_was_not_asked_for(read):
    meaning = "list Invoice; show .customer_id, count(.)"
    named, _ = read("invoices per customer", meaning)
    assert sorted(named.evidence.rows) == [("Ann Lee", 2, 1), ("Bob Ray", 1, 2)]
    plain, _ = read("invoices per customer id", meaning)
    assert sorted(plain.evidence.rows) == [(1, 2), (2, 1)]


@pytest.mark.parametrize(
    ("typed", "taken"),
    [("whcih", "which"), ("teh", "the"), ("invioces", "invoices"), ("undelivered", "undelivered")],
)
def test_a_slip_is_mended_and_an_opposite_is_not(typed, taken):
    assert shipped().lexicon.mended(typed, ["invoices", "delivered"]) == taken


def test_a_long_run_of_digits_is_no_date_and_no_number():
    digits = "9" * 400
    assert (literals.periods(f"{digits} in 2021", TODAY), literals.number(digits)) == ([], None)
