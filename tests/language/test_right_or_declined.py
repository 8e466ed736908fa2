"""Questions with a tempting wrong reading. Each gets its right answer, or none."""

import sqlite3
from contextlib import closing

import pytest

from kgplatform.bench.metrics.tables import same_table
from tests.support import write_files

RECORDS = """
CREATE TABLE artists (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE genres (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE albums (id INTEGER PRIMARY KEY, title TEXT, artist_id INTEGER REFERENCES artists);
CREATE TABLE tracks (
    id INTEGER PRIMARY KEY, name TEXT, composer TEXT, seconds INTEGER,
    album_id INTEGER REFERENCES albums, genre_id INTEGER REFERENCES genres
);
INSERT INTO artists VALUES (1, 'Tin Harbour'), (2, 'Moth/Lamp');
INSERT INTO genres VALUES (1, 'Folk'), (2, 'Punk');
INSERT INTO albums VALUES (1, 'Tin Harbour', 1), (2, 'Low Water', 1), (3, 'Sparks', 2);
INSERT INTO tracks VALUES
    (1, 'Gull', 'Ida Ness', 200, 1, 1), (2, 'Rope', 'Ida Ness', 310, 2, 1),
    (3, 'Tide', 'Ida Ness', 150, 2, 1), (4, 'Fuse', 'Moth/Lamp', 90, 3, 2),
    (5, 'Wick', 'Al Dunn', 120, 3, 2);
"""
AIRWAYS = {
    "nodes.csv": """id,name,type,code,elev,runways
1,Frankwell,Airport,FRW,300,4
2,Highmoor,Airport,HGM,7100,1
3,Lowport,Airport,LWP,10,2
4,Midfield,Airport,MDF,900,3
5,Franken,Country,,,
""",
    "edges.csv": """source,type,target,dist
1,ROUTE,2,900
1,ROUTE,4,200
4,ROUTE,2,300
2,ROUTE,3,50
5,CONTAINS,2,
5,CONTAINS,3,
""",
}
PAYMENTS = {
    "nodes.csv": "id,name,type\na,Ann,Person\nb,Bob,Person\nc,Cy,Person\nd,Di,Person\n",
    "edges.csv": "source,type,target,amount\na,PAID,b,1\na,PAID,b,2\na,PAID,b,3\n"
    "c,PAID,a,4\nc,PAID,d,5\n",
}


@pytest.fixture(scope="module", autouse=True)
def graphs(kb, shop, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tempting")
    with closing(sqlite3.connect(folder / "records.sqlite")) as database:
        database.executescript(RECORDS)
    write_files(folder / "airways", AIRWAYS)
    write_files(folder / "payments", PAYMENTS)
    for path in sorted(folder.iterdir()):
        kb.load_domain(path, embeddings=False)


@pytest.mark.parametrize(
    ("domain", "question", "rows"),
    [
        ("music-shop", "What is the largest invoice?", [[90.5]]),
        ("music-shop", "How much do trombones cost?", [[90]]),
        ("music-shop", "Who are the top 2 customers?", [["Ann Lee"], ["Bob Ray"]]),
        ("records", "How many tracks does Tin Harbour have?", [[3]]),
        ("records", "What is the best-selling album?", None),
        ("records", "how many tracks do they have", None),
        ("records", "how many tracks does it have", None),
        ("records", "how many are there", None),
        ("airways", "Which airports are higher than 2000 meters?", [["Highmoor"]]),
        ("airways", "How many runways does Franken have?", [[3]]),
        (
            "airways",
            "What is the shortest route from Frankwell to Highmoor?",
            [["Frankwell"], ["Midfield"], ["Highmoor"]],
        ),
        ("payments", "Who has the most PAID relationships?", [["Ann"]]),
        ("payments", "Who has PAID edges to the most Person nodes?", [["Cy"]]),
        ("payments", "List the nodes that are directly reached from Ann through LENT.", None),
        ("payments", "How many edges are there from Ann to Person nodes?", [[3]]),
    ],
)
def test_it_is_right_or_declined(kb, domain, question, rows):
    answer = kb.ask(question, domain)
    is_declined = answer.status in ("unsupported", "ambiguous")
    assert is_declined or (rows and same_table(answer.rows, rows)), answer.text


@pytest.mark.parametrize(
    ("domain", "question", "rows"),
    [
        ("records", "tracks by Moth/Lamp", [["Fuse"], ["Wick"]]),
        ("records", "Number of tracks in each genre", [["Folk", 3], ["Punk", 2]]),
        ("airways", "Which airport has code HGM?", [["Highmoor"]]),
    ],
)
def test_it_is_answered(kb, domain, question, rows):
    answer = kb.ask(question, domain)
    assert same_table(answer.rows, rows), answer.text


@pytest.mark.parametrize(
    ("stated", "everyday"),
    [
        ("have an edge of type DEPENDS_ON from Chain Rule", "What does Chain Rule depend on?"),
        ("have a DEPENDS_ON relationship to Limit", "What depends on Limit?"),
        ("point to Limit through DEPENDS_ON", "What depends on Limit?"),
    ],
)
def test_an_edge_in_the_graphs_own_terms_has_its_direction_and_one_step(
    kb, course, stated, everyday
):
    expected = kb.ask(everyday, course).ids
    assert expected
    assert kb.ask(f"Which Concept nodes {stated}?", course).ids == expected


def test_an_id_settles_a_shared_name_in_everyday_wording(kb, course):
    question = "what should I know before I start on {}"
    candidates = kb.ask(question.format("review"), course).candidates
    assert candidates == ["Review (#12)", "Review (#13)"]
    for candidate in candidates:
        expected = kb.ask(f"What are all the prerequisites of {candidate}?", course).ids
        assert kb.ask(question.format(candidate), course).ids == expected
