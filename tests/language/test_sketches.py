"""What each kind of sketch means, apart from whether the model finds it."""

import re
from contextlib import suppress
from datetime import date
from functools import cache
from random import Random

import pytest

from kgplatform.bench.metrics.tables import same_table
from kgplatform.core.errors import UsageError
from kgplatform.language.linking.linker import Linker
from kgplatform.language.reader.catalog import catalog_of
from kgplatform.language.reader.grammar import STUDY_FORMS, Grammar, Options
from kgplatform.language.reader.links import SchemaLinker
from kgplatform.language.reader.mentions import Span
from kgplatform.language.reader.network import shipped
from kgplatform.language.reader.plans import understood
from kgplatform.language.reader.values import UnreadError, Values, index_of
from training import invented
from training.corpus import phrasing_files
from training.examples import replayed
from training.notation import Meaning, with_slots
from training.pattern import Choices, Pattern

INVOICE = "<HAS_CUSTOMER Invoice"


@pytest.fixture(scope="module")
def run(kb):
    """Runs a meaning in the notation of training/phrasings, with its values in quotes."""

    @cache
    def linker_of(domain):
        catalog = catalog_of(domain, domain.vocabulary)
        return SchemaLinker(catalog, shipped().lexicon)

    def run_meaning(meaning, name):
        domain, today, pattern = kb._catalog.open(name), date(2023, 2, 1), Pattern()
        linker = linker_of(domain)
        linked = linker.link(meaning, today)

        def words(quoted, *_):
            start = meaning.index(quoted) + 1
            inner = re.search(r"\w(.*\w)?", quoted[1:-1])  # A span has no punctuation at its ends.
            return linked.question.span_at(start + inner.start(), start + inner.end())

        wanted = Meaning(linker.catalog, pattern, words).sketch(meaning)
        _, sketch = replayed(linked, list(Choices(pattern, linker.catalog).of(wanted)))
        values = Values(linked, domain.derived(Linker), index_of, today, ())
        return kb.run(understood(sketch, linker.catalog, values).plan, name)

    return run_meaning


@pytest.mark.parametrize(
    ("meaning", "expected"),
    [
        ('list Customer; where .country = "usa"; or .age = "50"', "Ann Lee|Bob Ray|Cy Moss"),
        ('list Customer; where .country = "Spain"; where .country = "France"', "Bob Ray|Di Vale"),
        (f'list Customer; where {INVOICE} .total > "50"; or .age > "60"', "Ann Lee|Cy Moss"),
        (f'list Customer; where {INVOICE}; not {INVOICE} .total > "50"', "Bob Ray"),
        (f'list Customer; where count({INVOICE}) < "two"', "Bob Ray|Cy Moss|Di Vale"),
        (f'list Customer; where {INVOICE} .issued = "last year"', "Ann Lee|Bob Ray"),
        (f'list Customer; where {INVOICE} .issued < "March 2022"', "Ann Lee"),
        (f'list Customer; where {INVOICE} .issued > "March 2022"', "Bob Ray"),
        ('list Customer; where .age between "60" "30"', "Ann Lee|Bob Ray"),
        ("list Customer; where .age > avg", "Bob Ray|Cy Moss"),
        ('list Customer; where .age > of "Bob Ray"', "Cy Moss"),
        ("list Customer; where .age missing", "Di Vale"),
        ('list Customer; where .sex = "women"', "Ann Lee|Di Vale"),
        ('list Customer; show .country; where .age > "60"; where .age < "40"', "USA"),
        ('list Customer; show .country; not .age > "60"', "France|Spain"),
        (f'count Customer; where count({INVOICE}) > "1"', "1"),
        ('list Customer; show avg(.age); top .age desc "2"', "55.5"),
        ("list Line; show sum(.revenue)", "101.5"),
        ("list Line; show max(.revenue)", "90"),
        ('list Customer; show .country; not .sex contains "F"', "France|USA"),
        ('list Line; show .quantity; where .unit_price < ".6"', "3"),
        ('count Invoice; where .total > "-$50"', "3"),
    ],
)
def test_a_sketch_of_a_table(run, shop, meaning, expected):
    answer = run(meaning, shop)
    assert same_table(answer.rows, [[cell] for cell in expected.split("|")]), answer.text


@pytest.mark.parametrize(
    ("meaning", "expected"),
    [
        ('list Person; where >ACTED_IN FeatureFilm <ACTED_IN Person = "Ada Stone"', ["Bo Reed"]),
        ('list Person; where >FOLLOWS* Person = "Bo Reed"', ["Cy Vale", "Di Moss"]),
        ('list Person; where ~FOLLOWS Person = "Cy Vale"', ["Bo Reed", "Di Moss"]),
        (
            'list Person; where >DIRECTED FeatureFilm = "Last Tide"; '
            'or >FOLLOWS Person = "Cy Vale"',
            ["Cy Vale", "Di Moss"],
        ),
    ],
)
def test_a_sketch_of_nodes_is_answered_with_its_edges(run, films, meaning, expected):
    answer = run(meaning, films)
    assert (sorted(answer.items), bool(answer.edges)) == (expected, True)


def test_a_sign_is_part_of_a_stored_value(run, load):
    nodes = "id,name,type,grade\n1,Ann,Student,A\n2,Bob,Student,A-\n3,Cy,Student,B\n"
    name = load({"nodes.csv": nodes, "edges.csv": "source,type,target\n1,KNOWS,2\n"}).name
    assert run('list Student; where .grade = "A-"', name).items == ["Bob"]
    assert run('list Student; where .grade = "A"', name).items == ["Ann"]


def test_tests_of_two_different_nodes_hold_of_one_match(run, load):
    nodes = "id,name,type,price\na,Austin,Airport,\ns,Sydney,Airport,\no,Oslo,Airport,\n"
    flights = [("a", "s", 1), ("a", "o", 2), ("o", "s", 2), ("o", "a", 1)]
    nodes += "".join(f"f{n},F{n},Flight,{price}\n" for n, (_, _, price) in enumerate(flights))
    edges = "".join(f"f{n},FROM,{a}\nf{n},TO,{b}\n" for n, (a, b, _) in enumerate(flights))
    name = load({"nodes.csv": nodes, "edges.csv": f"source,type,target\n{edges}"}).name
    meaning = (
        'list Flight; show .price; where >FROM Airport = "Austin"; where >TO Airport = "Sydney"'
    )
    assert same_table(run(meaning, name).rows, [[1]])


@pytest.mark.parametrize(
    ("meaning", "why"),
    [
        ('list Invoice; where .issued = "03/04/2022"', "2024-03-31"),
        ('list Customer; where .country > "France"', "stored as text"),
        ("list Customer; where . them", "earlier answer"),
        ("list Customer; where .country true", "not a yes or no"),
    ],
)
def test_a_sketch_that_cannot_be_a_plan_says_why(run, shop, meaning, why):
    with pytest.raises(UnreadError) as caught:
        run(meaning, shop)
    assert why in caught.value.evidence.note


def test_every_phrasing_of_an_invented_graph_fits_it():
    forms = set()
    for file in (each for each in phrasing_files() if not each.graph[0].startswith("use ")):
        catalog = invented.catalog_of(file.graph, Random(0))
        for meaning, wording in dict(file.wordings).items():
            if meaning in STUDY_FORMS:
                meaning, _ = with_slots(meaning, wording, Random(0))
            forms.add(Meaning(catalog, Pattern(), lambda *_: Span(0, 0)).sketch(meaning).form)
    assert {"table", "whether", "edges", "path", "decline"} <= forms


def test_any_series_of_choices_gives_a_plan_or_a_reason(kb, shop):
    domain, today, random = kb._catalog.open(shop), date(2023, 2, 1), Random(0)
    linker = SchemaLinker(catalog_of(domain, domain.vocabulary), shipped().lexicon)
    linked, plans = linker.link("USA 2 Flute 2022", today), 0
    for _ in range(1500):
        deciding = Grammar(Options(linked)).sketch()
        decision = next(deciding)
        try:
            while options := decision.options:
                ends = [each for each in options if each.value in ("stop", "table", "", None)]
                decision = deciding.send(random.choice(ends * 6 + options).value)
        except StopIteration as end:
            values = Values(linked, domain.derived(Linker), index_of, today, ())
            with suppress(UnreadError, UsageError):
                if end.value.form != "decline":
                    plans += bool(str(understood(end.value, linker.catalog, values).plan))
    assert plans > 100
