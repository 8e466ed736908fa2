import pytest

from kgplatform.documents.extraction import ChunkFacts, Entity, Triple
from kgplatform.documents.resolution import resolve
from kgplatform.models.embedder import embedder_named


def chunk(*triples):
    """Each triple is written "Name:Type", "predicate", "Name:Type". An end may have no type."""
    ends = dict.fromkeys(end for triple in triples for end in triple[::2])
    return ChunkFacts(
        tuple(Entity(*end.split(":")) for end in ends if ":" in end),
        tuple(Triple(a.split(":")[0], kind, b.split(":")[0]) for a, kind, b in triples),
    )


def resolved(*chunks, stored=None):
    facts = {str(index): each for index, each in enumerate(chunks)}
    return resolve(facts, embedder_named("all-MiniLM-L6-v2"), stored)


def named(*entities, stored=None):
    """The names by id, when each entity is in a chunk of its own."""
    chunks = (ChunkFacts((Entity(*each.split(":")),), ()) for each in entities)
    return names_by_id(resolved(*chunks, stored=stored))


def names_by_id(graph):
    assert len(set(graph.nodes.ids)) == len(graph.nodes)
    return dict(zip(graph.nodes.ids, graph.nodes.names, strict=True))


def edges(graph):
    names = names_by_id(graph)
    return [(names[source], kind, names[target]) for source, kind, target, _ in graph.edges]


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("Grade", "B+|B-|B|B++"),
        ("Language", "F#|F|F*"),
        ("Platform", ".NET|Net"),
        ("Compound", "(+)-carvone|(-)-carvone|carvone"),
        ("Cell", "CD8+ cell|CD8- cell"),
        ("Quantity", "-4 °C|4 °C"),
        ("Quantity", "2.5 mg|2-5 mg|2/5 mg"),
        ("Quantity", "$3 million|€3 million"),
        ("Quantity", "8 mW|8 MW"),
        ("Quantity", "10² m|102 m"),
        ("Function", "g|g'|g''|G"),
        ("Method", "__call__|call"),
        ("Substance", "NO|No"),
        ("Note", "B♭|B♯|B"),
        ("Company", "Orla Ltd|Orla LLC|Orla GmbH|Orla GmbH & Co.|Orla"),
        ("Person", "Jo Peter|Jo Peters"),
        ("Physicist", "Tom Wood|Tom Woods"),
        ("Person", "Andrea|Andreas"),
        ("Software", "Window|Windows"),
        ("Concept", "AIDS|aid"),
        ("Object", "glass|glasses"),
        ("Concept", "cour|cours"),
        ("Notion juridique", "pay|pays"),
        ("Begriff", "Bar|Bär"),
        ("Begriff", "Maße|Masse"),
        ("Person", "Lê Văn Hùng|Lê Văn Hưng|Le Van Hung"),
        ("Word", "sabana|sábana"),
        ("Product", "ビル|ピル|ヒル"),
        ("Person", "सुमन|सोमन"),
        ("Word", "ข้าว|ข่าว"),
        ("Word", "мой|мои"),
    ],
)
def test_names_that_differ_stay_apart(kind, names):
    found = named(*(f"{name}:{kind}" for name in names.split("|")))
    assert "|".join(found.values()) == names


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("Company", "Orla|The Orla Corporation|ORLA Corp.|Orla®"),
        ("Company", "Orla, Ltd.|Orla Limited"),
        ("Company", "HP|HP Inc."),
        ("Company", "Moller|Möller|Möller GmbH"),
        ("Company", "Yippee!|Yippee"),
        ("Company", "Wendy's|Wendys|Wendy\N{RIGHT SINGLE QUOTATION MARK}s"),
        ("Person", "Inés Marín|Ines Marin|INÉS MARÍN"),
        ("Person", "J. R. Hale|J R Hale"),
        ("City", "Zürich|Zurich"),
        ("Concept", "Spring Tides|spring tide|Spring-Tide|spring_tide"),
        ("Concept", "Kirchhoff's Laws|kirchhoff law"),
        ("Concept", "Batteries|battery"),
        ("Concept", "APIs|API"),
        ("Concept", "embeddings|Embedding"),
        ("Person", "farmers|farmer"),
        ("Disease", "COVID-19|Covid 19"),
        ("Grade", "B-|B\N{MINUS SIGN}"),
        ("Compound", "CO₂|CO2"),
        ("Book", '"Dune"|Dune|《Dune》'),
        ("Firma", "NORDWERK|Nordwerk GmbH"),
    ],
)
def test_spellings_of_one_name_merge(kind, names):
    entities = [f"{name}:{kind}" for name in names.split("|")]
    assert len(named(*entities)) == len(named(*reversed(entities))) == 1


@pytest.mark.parametrize(
    ("name", "one", "other", "entities"),
    [
        ("Orla", "Company", "Organization", 1),
        ("Orla", "Org", "Organization", 1),
        ("Ida Roth", "Person", "Scientist", 1),
        ("Wien", "Stadt", "Hauptstadt", 1),
        ("南山", "公司", "科技公司", 1),
        ("Georgia", "Country", "State", 2),
        ("New York", "City", "State", 2),
        ("Blue", "Album", "Song", 2),
        ("小米", "谷物", "品牌", 2),
        ("Santa Cruz", "Ciudad", "Ciudadana", 2),
        ("Sol", "Empresa", "Empleada", 2),
    ],
)
def test_namesakes_merge_only_if_their_types_are_alike(name, one, other, entities):
    assert len(named(f"{name}:{one}", f"{name}:{other}")) == entities


@pytest.mark.parametrize(
    ("types", "labels"),
    [
        ("company|Companies|Corporation", "Company"),
        ("Film|Movie", "Film"),
        ("chemical element|ChemicalElement|<chemical_element>", "ChemicalElement"),
        ("Buyer|Seller", "Buyer|Seller"),
        ("C++ library|C# library", "C++Library|C#Library"),
        ("Type 1 error|Type 2 error", "Type1Error|Type2Error"),
        ("植物|矿物|器官", "植物|矿物|器官"),
        ("नदी|नाद", "नदी|नाद"),
        ("Cour|Cours|Côte|Côté", "Cour|Cours|Côte|Côté"),
        ("Hermano|Hermana|HERMANA", "Hermano|Hermana"),
    ],
)
def test_types_merge_only_if_they_mean_the_same(types, labels):
    entities = (Entity(f"N{index}", each) for index, each in enumerate(types.split("|")))
    graph = resolved(ChunkFacts(tuple(entities), ()))
    assert {label for (label,) in graph.nodes.labels} == set(labels.split("|"))


@pytest.mark.parametrize(
    ("predicates", "kinds"),
    [
        ("located in|is located in|locatedIn", 1),
        ("works for|work for", 1),
        ("is a|is an", 1),
        ("has written|written", 1),
        ("upregulates|upregulate", 1),
        ("is phosphorylated by|phosphorylated by", 1),
        ("arbeitet für|Arbeitet_für", 1),
        ("founded|was founded by", 2),
        ("defeated|was defeated", 2),
        ("has beaten|was beaten", 2),
        ("father of|mother of", 2),
        ("likes|does not like", 2),
        ("has parent|is parent", 2),
        ("is a|has a", 2),
        ("has vitamin A|has vitamin", 2),
        ("directly inhibits|indirectly inhibits", 2),
        ("is 1st author of|is 2nd author of", 2),
        ("is > than|is < than", 2),
        ("hermano de|hermana de", 2),
        ("hält|hält an", 2),
        ("pêche|pèche", 2),
        ("k\N{LATIN SMALL LETTER DOTLESS I}rar|kirar", 2),
        ("毕业于|任教于|收购|出售|丈夫|妻子", 6),
        ("पिता|पोता|पति", 3),
    ],
)
def test_predicates_merge_only_if_they_mean_the_same(predicates, kinds):
    graph = resolved(chunk(*(("Al:Person", each, "Bo:Person") for each in predicates.split("|"))))
    assert len(graph.edges) == kinds


def test_a_short_name_stays_apart_from_one_that_it_is_related_to():
    owns, alias = (("Orla:Company", kind, "Orla GmbH:Company") for kind in ("owns", "known as"))
    assert edges(resolved(chunk(owns))) == [("Orla", "OWNS", "Orla GmbH")]
    assert len(resolved(chunk(alias)).nodes) == 1


def test_names_in_two_cases_stay_apart_if_the_text_relates_them():
    graph = resolved(chunk(("String:Type", "wraps", "string:Type")))
    assert edges(graph) == [("String", "WRAPS", "string")]


def test_a_chunk_that_has_a_name_with_and_without_accents_means_two():
    graph = resolved(chunk(*((f"{each}:Person", "met", "Bo") for each in ("Ana Peña", "Ana Pena"))))
    assert edges(graph) == [("Ana Peña", "MET", "Bo"), ("Ana Pena", "MET", "Bo")]


def test_a_relation_means_the_entity_that_its_own_chunk_lists():
    german = chunk(("Orla GmbH:Company", "hired", "Al:Person"), ("orla", "hired", "Bo:Person"))
    british = chunk(("Orla Ltd:Company", "hired", "Cy:Person"), ("Orla", "hired", "Di:Person"))
    employers = [source for source, _, _ in edges(resolved(german, british))]
    assert employers == ["Orla GmbH", "Orla GmbH", "Orla Ltd", "Orla Ltd"]


def test_ids_are_those_that_earlier_releases_stored():
    entities = "The Orla Co.:Company|Spring Tides:Concept|Mercury:Planet|Mercury:Metal|ビル:Word"
    assert list(named(*entities.split("|"), "सुमन:Person", "B-:Grade")) == [
        "e3e87ef1a47",
        "e518f7482f1",
        "e770c869d2e",
        "e4aa9888f2b",
        "e95383263f1",
        "e0e8693dd13",
        "e09f0462027",
    ]


def test_an_id_stays_with_its_name_as_namesakes_come_and_go():
    first = named("B-:Grade")
    second = named("B+:Grade", "B:Grade", "B-:Grade", stored=first)
    third = named("B:Grade", stored=second)
    assert first.items() < second.items() > third.items()
