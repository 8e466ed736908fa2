import pandas as pd
import pytest

from kgplatform import KgError
from kgplatform.formats.inputs import find_inputs
from tests.formats.relational.support import SHOP, edges, nodes, read, sound, sqlite, warnings
from tests.support import HEADER, workbook, write_files

COURSE = HEADER + "1,Sets,,A\n2,Maps,1,A\n"
FILMS = {
    "films.csv": "filmId,title,genres\n1,Up,A|B|C|D|E\n2,Heat,A|B|C|D\n",
    "links.csv": "filmId;site\n1;a.org\n1;b.org\n",
}


def names(*places):
    return [each.name for each in find_inputs(places)]


def test_a_folder_of_tables_or_its_files_are_one_domain(tmp_path):
    folder = write_files(tmp_path / "cinema", {**FILMS, "datapackage.json": "{}"})
    assert names(folder) == names(*folder.glob("*.csv")) == ["cinema"]
    assert nodes(sound(folder))["films:1"] == {"filmId": 1, "title": "Up", "genres": "A|B|C|D|E"}
    assert len(edges(sound(folder))) == 2


def test_graphs_are_found_as_they_are_without_tables(tmp_path):
    courses = write_files(tmp_path / "courses", {"a.csv": COURSE, "b.csv": COURSE})
    sqlite(courses / "cache.db", SHOP)
    assert names(courses) == ["a", "b"]
    mixed = write_files(tmp_path / "mixed", FILMS)
    write_files(mixed / "algebra", {"learning-graph.csv": COURSE})
    (mixed / "links.csv").rename(mixed / "sites.csv")
    write_files(mixed / "marks", {"a.csv": "id\n1\n", "b.csv": "id\n1\n"})
    assert names(mixed) == ["algebra"]
    broken = dict.fromkeys(["a.csv", "b.csv"], "ConceptID,ConceptLabel,Nedes\n1,Sets,\n")
    assert names(write_files(tmp_path / "broken", broken)) == ["a", "b"]


def test_each_database_in_a_folder_is_a_domain(tmp_path):
    first, _ = (sqlite(tmp_path / name, SHOP) for name in ("east.sqlite3", "west"))
    assert names(tmp_path) == ["east", "west"]
    assert names(f"sqlite:///{first}") == ["east"]
    with pytest.raises(KgError, match="is not a SQLite database"):
        names(f"sqlite:///{tmp_path}/absent.db")


def test_the_sheets_of_a_workbook_are_tables(tmp_path):
    rooms = pd.DataFrame({"id": [1, 2], "name": ["Attic", "Hall"]})
    stays = pd.DataFrame({"id": [5], "room_id": [2], "start": ["Mon"], "end": ["Tue"]})
    write_files(tmp_path, {"inn.xlsx": workbook(Rooms=rooms, Empty=pd.DataFrame(), Stays=stays)})
    assert names(tmp_path / "inn.xlsx") == ["inn"]
    assert edges(sound(tmp_path / "inn.xlsx")) == [("Stays:5", "HAS_ROOM", "Rooms:2")]


def test_a_workbook_with_a_broken_graph_is_not_taken_for_tables(tmp_path):
    people, knows = pd.DataFrame({"id": [1, 2]}), pd.DataFrame({"source": [1], "target": [3]})
    write_files(tmp_path, {"g.xlsx": workbook(People=people, Knows=knows)})
    assert "unknown id '3'" in read(tmp_path / "g.xlsx").errors[0].message


def test_a_faulty_table_is_named_with_its_line(tmp_path):
    (error,) = read(
        write_files(tmp_path, {**FILMS, "cast.csv": "id,who\n1,Ann\n2,Lee,Bo\n"})
    ).errors
    assert (error.path.name, error.line) == ("cast.csv", 3)


def test_tables_with_no_links_say_so(tmp_path):
    tables = {"a.csv": "Sales in May\nx,y\n1,2\n3,4\n", "b.csv": "z\n1\n", "c.csv": ""}
    parsed = sound(write_files(tmp_path, tables))
    assert list(nodes(parsed).values()) == [{"x": 1, "y": 2}, {"x": 3, "y": 4}, {"z": 1}]
    assert "no key is sure to link these tables" in warnings(parsed)
    assert "c.csv: is empty" in warnings(parsed)
