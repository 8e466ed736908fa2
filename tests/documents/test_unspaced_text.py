# ruff: noqa: RUF001
import pytest

from kgplatform.language.linking.name_index import NameIndex

TEXTS = {
    "ice.md": "# 冰\n\n冬天很冷。冰川缓慢移动，侵蚀山谷形成峡湾。",
    "bees.md": "# 昆虫\n\n蜜蜂用舞蹈告诉同伴花蜜的位置，RNA也参与其中。",
    "drinks.md": "アイスコーヒーは夏に人気があります。",
    "rice.md": "ชาวนาปลูกข้าวในฤดูฝนทุกปี",
}


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("冰川里的RNA和冰川湖", ["冰川", "RNA", "冰川湖"]),
        ("维生素C很重要", ["维生素C"]),
        ("结冰。川流不息", []),
        ("水平很高", []),
        ("水是液体", ["水"]),
        ("パンダとバンを見た", []),
        ("パンを焼く", ["パン"]),
        ("ชาวนาปลูกข้าวทุกปี", ["ข้าว"]),
        ("อ่านข่าวทุกวัน", []),
    ],
)
def test_names_are_found_with_no_spaces_around_them(text, found):
    names = ["冰川", "冰川湖", "RNA", "维生素C", "水", "パン", "ข้าว"]
    assert list(NameIndex((name, name) for name in names).occurrences(text)) == found


def test_text_without_spaces_is_searched_and_linked(load, ingest, kb, name):
    load("ConceptID,ConceptLabel,Dependencies\n1,冰川,\n2,山谷,1\n3,蜜蜂,\n4,RNA,\n5,沙漠,\n")
    ingest(TEXTS)
    query = "MATCH (:Chunk {domain: $name})-[:MENTIONS]->(n) RETURN n.id AS id ORDER BY id"
    assert [row["id"] for row in kb.cypher(query, {"name": name})] == ["1", "2", "3", "4"]
    assert (
        kb.ask("峡湾是怎么形成的？", name).text
        == "冰川缓慢移动，侵蚀山谷形成峡湾。 (notes/ice.md, 冰)"
    )
    for question, source in [("コーヒーはいつ人気ですか", "drinks"), ("ใครปลูกข้าว", "rice")]:
        assert kb.ask(question, name).evidence.passages[0].source == f"notes/{source}.md"
    assert kb.ask("火山是怎么喷发的？", name, retriever="hybrid").status == "not_found"
