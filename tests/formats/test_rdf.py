import json
import sys
from datetime import UTC, date, datetime

import pytest
import rdflib

from kgplatform import KgError
from tests.support import clean, errors, read, write_files

EX = "http://example.org/"
PREFIXES = f"@prefix : <{EX}> .\n" + "".join(
    f"@prefix {name.lower()}: <{getattr(rdflib, name)}> .\n"
    for name in ("RDF", "RDFS", "OWL", "SKOS", "XSD", "FOAF", "DCTERMS")
)
PEOPLE = """
:ann a foaf:Person ; foaf:name "Ann Lee" ; foaf:age 42 ; foaf:knows :Bob_Ray ;
    foaf:homepage <http://ann.example/> ; :born "1980-02-03"^^xsd:date ;
    :address [ :city "Oslo" ; :point [ :lat 59.9 ] ], [ :city "Rome" ] .
"""
XML = f"""<?xml version="1.0"?>
<!DOCTYPE rdf:RDF {{}}>
<rdf:RDF xmlns:rdf="{rdflib.RDF}" xmlns="{EX}"><Person rdf:about="&ex;ann"/></rdf:RDF>"""


def parse(folder, turtle):
    parsed = read(write_files(folder, {"a.ttl": PREFIXES + turtle}) / "a.ttl")
    assert parsed.errors == []
    return parsed


def nodes(parsed):
    return {name: (labels, properties) for _, name, labels, properties in parsed.graph.nodes}


def edges(parsed):
    names = dict(zip(parsed.graph.nodes.ids, parsed.graph.nodes.names, strict=True))
    return {(names[a], kind, names[b], *p.values()) for a, kind, b, p in parsed.graph.edges}


def test_types_are_labels_literals_are_properties_and_the_rest_are_edges(tmp_path):
    parsed = parse(tmp_path, PEOPLE)
    ann = {"age": 42, "born": date(1980, 2, 3), "homepage": "http://ann.example/"}
    assert nodes(parsed)["Ann Lee"] == (("Person",), ann)
    assert ("Ann Lee", "knows", "Bob Ray") in edges(parsed)
    assert EX + "ann" in parsed.graph.nodes.ids
    assert (len(parsed.graph.nodes), len(parsed.graph.edges), parsed.warnings) == (5, 4, [])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        *(("b.rdf", "xml"), ("b.owl", "pretty-xml"), ("b.xml", "xml"), ("b.owl", "turtle")),
        *(("b.nt", "nt"), ("b.n3", "n3"), ("b.jsonld", "json-ld"), ("b.json", "json-ld")),
        *(("b.nq", "nquads"), ("b.trig", "trig"), ("b.trix", "trix"), ("b.txt", "turtle")),
    ],
)
def test_every_syntax_gives_the_same_graph_and_blank_ids(tmp_path, name, syntax):
    parse(tmp_path, PEOPLE)
    dataset = rdflib.Dataset()
    graph = dataset.graph(EX + "g").parse(tmp_path / "a.ttl")
    text = (dataset if syntax in ("nquads", "trig", "trix") else graph).serialize(format=syntax)
    assert clean(write_files(tmp_path, {name: text}) / name) == clean(tmp_path / "a.ttl")


def test_ids_outlast_other_edits_and_a_move(tmp_path, monkeypatch):
    text = PEOPLE + "<#cy> :owns [], [] ."
    before = parse(tmp_path, text).graph.nodes.ids
    monkeypatch.chdir(tmp_path)
    after = parse(tmp_path / "moved", ':di :address [ :city "Oslo" ] .' + text).graph.nodes.ids
    assert (len(before), "#cy" in before, len(set(after) - set(before))) == (8, True, 2)
    assert set(before) < set(after)


def test_values_have_their_types_and_none_is_changed(tmp_path, caplog):
    parsed = parse(
        tmp_path,
        """:a :on true ; :price 2.50 ; :year "1999"^^xsd:gYear ; :month "1999-05"^^xsd:gYearMonth ;
        :at "2020-01-02T03:04:00Z"^^xsd:dateTime ; :takes "PT5M"^^xsd:duration ; :code "007" ;
        :exact 0.12345678901234567890123 ; :odd "yes"^^xsd:boolean ; :bad "x"^^xsd:integer ;
        :tag "b", "a" ; :steps ("z" "y") .""",
    )
    assert parsed.graph.nodes.properties.of(0) == {
        "on": True,
        "price": 2.5,
        "year": 1999,
        "month": "1999-05",
        "takes": "PT5M",
        "at": datetime(2020, 1, 2, 3, 4, tzinfo=UTC),
        "code": "007",
        "odd": "yes",
        "bad": "x",
        "exact": "0.12345678901234567890123",
        "tag": ["a", "b"],
        "steps": ["z", "y"],
    }
    assert "2 value(s), such as 'yes'" in parsed.warnings[0].message
    assert caplog.messages == []


SKOS = """
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
:c1 a skos:Concept ; skos:prefLabel "Chien"@fr, "Dog"@en-GB ; skos:altLabel "Hound"@en ;
    skos:definition "A pet"@en, "Un animal"@fr ; skos:broader :c2 .
:c2 xl:prefLabel [ a xl:Label ; xl:literalForm "Tier"@de ] .
"""


def test_skos_in_several_languages(tmp_path):
    parsed = parse(tmp_path, SKOS)
    dog = {"definition": "A pet", "definition_fr": "Un animal", "prefLabel_fr": "Chien"}
    assert nodes(parsed) == {
        "Dog": (("Concept",), dog | {"aliases": ["Chien", "Hound"]}),
        "Tier": (("Concept",), {"prefLabel_de": "Tier"}),
    }
    assert edges(parsed) == {("Dog", "broader", "Tier")}


def test_a_question_may_use_an_alternative_label(kb, load):
    name = load({"graph.ttl": PREFIXES + SKOS}).name
    assert [node.name for node in kb.ask("What is a hound?", name).nodes][:1] == ["Dog"]


def test_owl(tmp_path):
    parsed = parse(
        tmp_path,
        """:Margherita a owl:Class ; rdfs:subClassOf :Pizza,
            [ a owl:Restriction ; owl:onProperty :P_01 ; owl:someValuesFrom :Tomato ],
            [ owl:onProperty :P_01 ; owl:allValuesFrom [ owl:unionOf (:Tomato :Cheese) ] ],
            [ owl:onProperty :size ; owl:hasValue 30 ] .
        :Rich owl:equivalentClass [ owl:intersectionOf (:Pizza
            [ owl:onProperty :P_01 ; owl:minQualifiedCardinality 2 ; owl:onClass :Cheese ]) ] .
        :P_01 a owl:ObjectProperty ; rdfs:label "has topping" .
        :lunch a owl:NamedIndividual, :Margherita .
        [] a owl:Axiom ; owl:annotatedSource :Margherita ; rdfs:comment "Says who" ;
            owl:annotatedTarget [ owl:onProperty :P_01 ; owl:someValuesFrom :Tomato ] .""",
    )
    assert edges(parsed) == {
        ("Margherita", "subClassOf", "Pizza"),
        ("Margherita", "has_topping", "Tomato", "some"),
        ("Margherita", "has_topping", "Tomato or Cheese", "only"),
        ("Tomato or Cheese", "unionOf", "Tomato", 1),
        ("Tomato or Cheese", "unionOf", "Cheese", 2),
        ("Rich", "subClassOf", "Pizza"),
        ("Rich", "has_topping", "Cheese", "min 2"),
        ("lunch", "instanceOf", "Margherita"),
    }
    found = nodes(parsed)
    assert (found["Margherita"], found["lunch"]) == (
        (("Class",), {"size": 30}),
        (("Margherita",), {}),
    )
    assert len(found) == 8
    assert "1 note(s) on axioms" in parsed.warnings[0].message


def test_a_restriction_to_none_is_no_edge_to_the_class(tmp_path):
    text = "[ owl:onProperty :has ; owl:maxQualifiedCardinality 0 ; owl:onClass :Meat ]"
    assert "has" not in parse(tmp_path, f":Vegan rdfs:subClassOf {text} .").graph.edges.types


def test_a_resource_with_no_label_is_named_by_its_properties_or_its_iri(tmp_path):
    parsed = parse(
        tmp_path,
        """:p1 a :Person ; foaf:givenName "Ann" ; foaf:familyName "Lee" . :Big_Ben :height 96 .
        :dune a :Book ; dcterms:title "Dune Messiah" . :o7 a :Order ; :status "open" .""",
    )
    assert parsed.graph.nodes.names == ["Ann Lee", "Big Ben", "Dune Messiah", "Order o7"]


def test_two_vocabularies_with_one_word_are_kept_apart(tmp_path):
    parsed = parse(tmp_path, ':a foaf:title "Dr" ; dcterms:title "Notes" .')
    assert parsed.graph.nodes.properties.of(0) == {"foaf_title": "Dr", "dcterms_title": "Notes"}


def test_json_ld_with_the_context_of_schema_org(tmp_path):
    book = {"@context": "https://schema.org", "@type": "Book", "name": "Emma"}
    book["author"] = {"@type": "Person", "name": "Jane"}
    parsed = read(write_files(tmp_path, {"a.json": json.dumps(book)}) / "a.json")
    assert edges(parsed) == {("Emma", "author", "Jane")}


def test_json_ld_keeps_the_keys_that_its_context_lacks(tmp_path):
    write_files(tmp_path, {"a.jsonld": '{"@context": {}, "@id": "a", "name": "Ann", "age": 3}'})
    assert nodes(read(tmp_path / "a.jsonld")) == {"Ann": (("Resource",), {"age": 3})}


def test_an_import_is_named_and_not_read(tmp_path):
    other = write_files(tmp_path, {"b.ttl": PREFIXES + PEOPLE}) / "b.ttl"
    parsed = parse(tmp_path, f":o a owl:Ontology ; owl:imports <{other.as_uri()}> .")
    assert len(parsed.graph.nodes) == 1
    assert "None is fetched" in parsed.warnings[0].message


@pytest.mark.parametrize(
    "context",
    ["URL", [{}, "URL"], [["URL"]], {"@import": "URL"}, {"p": {"@id": EX, "@context": "URL"}}],
    ids=repr,
)
def test_a_context_in_another_file_is_not_read(tmp_path, context):
    other = write_files(tmp_path, {"c.json": '{"@context": {}}'}) / "c.json"
    text = json.dumps({"@context": context, "p": {"q": 1}}).replace("URL", other.as_uri())
    ((line, message),) = errors(write_files(tmp_path, {"a.jsonld": text}) / "a.jsonld")
    assert (line, "nothing is fetched" in message) == (1, True)


def test_entities_may_abbreviate_a_namespace(tmp_path):
    write_files(tmp_path, {"a.owl": XML.format(f'[<!ENTITY ex "{EX}">]')})
    assert read(tmp_path / "a.owl").graph.nodes.ids == [EX + "ann"]


@pytest.mark.parametrize(
    ("name", "text", "line", "message"),
    [
        ("a.owl", XML.format('[<!ENTITY ex SYSTEM "b.txt">]'), 2, "entity 'ex'"),
        ("a.owl", XML.format('SYSTEM "b.dtd"'), 2, "nothing is fetched"),
        ("a.owl", XML.format(f'[<!ENTITY a "{"a" * 99}"><!ENTITY ex "{"&a;" * 99}">]'), 2, "short"),
        ("a.rdf", XML.format(""), 3, "not valid RDF/XML: undefined entity"),
        ("a.ttl", "<a> <b> 1 .\n\n<a> <b>\n  x:c .\n<a> <b> 2 .", 4, '"x:" not bound'),
        ("a.ttl", "<a> <b> 1 .\n<a> <b> 2", 2, "not valid Turtle"),
        ("a.nt", "<a:a> <a:b> <a:c> .\n# Note\n\n<a:a> <a:b> .\n", 4, "not valid N-Triples"),
        ("a.nq", "<a:a> <a:b> <a:c> <a:g> .\n<a:a> oops .\n", 2, "not valid N-Quads"),
        ("a.ttl", "", None, "has no nodes"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_fault_is_one_error_with_its_line(tmp_path, name, text, line, message):
    ((found_line, found),) = errors(write_files(tmp_path, {name: text}) / name)
    assert found_line == line
    assert message in found


def test_without_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdflib", None)
    monkeypatch.delitem(sys.modules, "kgplatform.formats.rdf.parsing", raising=False)
    with pytest.raises(KgError, match="needs the 'rdf' extra"):
        parse(tmp_path, PEOPLE)
