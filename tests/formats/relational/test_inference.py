import pytest

from tests.formats.relational.support import edges, sound, warnings
from tests.support import write_files

TEAMS = "id,name\n1,Reds\n2,Blues\n3,Greens\n"


@pytest.fixture
def links_in(tmp_path):
    def links(**tables):
        files = {f"{name}.csv": text for name, text in tables.items()}
        mapping = sound(write_files(tmp_path, files)).mapping
        return {
            f"{name}.{'+'.join(link.columns)}": link.to
            for name, table in mapping.tables.items()
            for link in table.links
        }

    return links


@pytest.mark.parametrize(
    "column", ["team_id", "TeamID", "teamid", "team", "home_team_id", "id_team"]
)
def test_a_column_named_for_a_table_links_to_it(links_in, column):
    players = f"id,name,{column}\n1,Ann,2\n2,Bob,2\n3,Cy,\n"
    assert links_in(teams=TEAMS, players=players) == {f"players.{column}": "teams"}


@pytest.mark.parametrize("column", ["age", "teams", "num_teams", "coach_id", "manager_id", "rank"])
def test_small_numbers_that_agree_by_chance_are_no_link(links_in, column):
    assert links_in(teams=TEAMS, clubs=f"id,name,{column}\n1,A,1\n2,B,2\n3,C,3\n") == {}


def test_a_name_is_no_link_if_the_values_disagree(links_in):
    assert links_in(teams=TEAMS, players="id,team_id\n1,71\n2,72\n3,1\n") == {}


def test_a_column_that_could_mean_two_tables_is_left_alone(links_in):
    assert links_in(red_teams=TEAMS, blue_teams=TEAMS, players="id,team_id\n1,1\n2,1\n") == {}


def test_codes_roles_and_keys_of_several_columns(links_in):
    assert links_in(
        airports="code,city\nAUS,Austin\nLHR,London\nCDG,Paris\n",
        employees="id,name,manager_id\n1,Ann,\n2,Bob,1\n",
        flights="id,source,destination\n1,AUS,LHR\n2,LHR,CDG\n3,CDG,AUS\n",
        gates="wing,gate_no\nA,1\nA,2\nB,1\nB,2\n",
        repairs="id,wing,gate_no\n1,A,2\n2,B,1\n",
    ) == {
        "employees.manager_id": "employees",
        "flights.source": "airports",
        "flights.destination": "airports",
        "repairs.wing+gate_no": "gates",
    }


def test_keys_survive_a_spreadsheets_habits(tmp_path):
    players = "id,team_id\n1,2.0\n2,NULL\n3,1.0\n4,9.0\n4,2.0\n"
    parsed = sound(write_files(tmp_path, {"teams.csv": TEAMS, "players.csv": players}))
    assert sorted(target for _, _, target in edges(parsed)) == ["teams:1", "teams:2", "teams:2"]
    assert "players.csv, line 5: in the table 'players', 1 row(s) have a" in warnings(parsed)
    assert "2 rows share their id" in warnings(parsed)


def test_a_key_of_codes_may_have_one_that_is_all_digits(links_in):
    ports = "faa,city\n369,Atmautluak\n" + "".join(f"A{c}X,Town {c}\n" for c in "BCDEFGHIJKL")
    trips = "origin,miles\nABX,10\nACX,20\nADX,30\nABX,40\n"
    assert links_in(ports=ports, trips=trips) == {"trips.origin": "ports"}


def test_rows_with_no_key_and_the_same_first_cells_get_names_of_their_own(tmp_path):
    readings = "year,month,heat\n" + "".join(f"2013,1,{heat}\n" for heat in range(30))
    graph = sound(write_files(tmp_path, {"teams.csv": TEAMS, "readings.csv": readings})).graph
    assert len(set(graph.nodes.names)) == 33
