"""Worked examples on an imaginary graph, each as Cypher and as an agent's calls.

Small models follow examples where they ignore instructions, even one of the wrong kind. So a
question gets only the few that are worded most like it.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

BACK = "Those were examples. Now answer from the real graph.\n"

_SEVERAL = "(several-names)"
_COUNT = "how_many count number_of"
_EDGES = "edges relationship relationships links relations connections"
# These occur in questions of every kind, so they count for less.
_WEAK_CUES = {_SEVERAL, *f"{_COUNT} by does from that and all any whose what_is what_are".split()}
_GRAPH = """\
(:Farm {acres, county})
(:Crop {height})
(:Farm)-[:GROWS]->(:Crop)
(:Farm)-[:SELLS]->(:Crop)
(:Farm)-[:SUPPLIES]->(:Farm)"""


@dataclass(frozen=True)
class Call:
    thought: str
    tool: str
    arguments: dict[str, Any]
    result: str = "ok"


@dataclass(frozen=True)
class Example:
    """`cues` are the words, and pairs such as at_least, that mark a question of this kind."""

    question: str
    cues: str
    cypher: str
    calls: tuple[Call, ...]


def after(schema: str) -> str:
    """The real graph comes before the examples, since it is the same for every question."""
    return f"The real graph:\n{schema}\n\nFirst some examples, on this other graph:\n{_GRAPH}"


def nearest(question: str, count: int, names: int = 0) -> list[Example]:
    """The examples with the most of a question's cues, the nearest last.

    `names` is how many things it names. Any number is the cue 0.
    """
    text = re.sub(r"n['\u2019]t\b", " not", question.lower())
    words = ["0" if word.isdecimal() else word for word in re.findall(r"\w+", text)]
    asked = {*words, *map("_".join, pairwise(words)), *[_SEVERAL] * (names > 1)}

    def nearness(example: Example) -> float:
        return sum(0.3 if cue in _WEAK_CUES else 1 for cue in example.cues.split() if cue in asked)

    return sorted(EXAMPLES, key=nearness, reverse=True)[:count][::-1]


def _link(
    thought: str, tool: str, link: str, result: str, how: str = "as written", **more: int
) -> Call:
    ends = dict(zip(("source", "relation", "target"), link.split(", "), strict=True))
    return Call(thought, tool, {**ends, "how": how, **more}, result)


def _table(thought: str, of: str, columns: list[str], result: str, **given: Any) -> Call:
    plain = {"where": [], "via": [], "order": [], "limit": 0, "distinct": False}
    return Call(thought, "table", {"of": of, "columns": columns, **plain, **given}, result)


def _test(field: str, op: str, value: str) -> list[dict[str, str]]:
    return [{"field": field, "op": op, "value": value}]


def _combine(thought: str, op: str, result: str) -> Call:
    return Call(thought, "combine", {"a": "h1", "op": op, "b": "h2"}, result)


def _submit(handle: str, answer: str = "list") -> Call:
    return Call("Done.", "submit", {"handle": handle, "answer": answer})


_GROW_RYE = _link(
    "Farms that grow Rye.", "neighbors", "?Farm, GROWS, Rye", "h1: 2 nodes (Ash; Elm)"
)
_SELL_OAT = _link("Farms that sell Oat.", "neighbors", "?Farm, SELLS, Oat", "h2: 1 nodes (Ash)")
_ELM_GROWS = _link("Crops of Elm.", "neighbors", "Elm, GROWS, ?Crop", "h1: 2 nodes (Oat; Rye)")
_RYE = "MATCH (f:Farm)-[:GROWS]->(:Crop {name: 'Rye'})"
_ELM = "MATCH (:Farm {name: 'Elm'})-[:GROWS]->(c:Crop)"
_OAT = "(f)-[:SELLS]->(:Crop {name: 'Oat'})"

DECLINED = Example(
    "Who founded Elm?", "", "NONE", (Call("No relation is about founding.", "decline", {}),)
)

# Of two that are equally near, the earlier is taken.
EXAMPLES = (
    Example(
        "Which farms grow Rye?",
        "",
        f"{_RYE} RETURN DISTINCT f",
        (_GROW_RYE, _submit("h1")),
    ),
    Example(
        "Which farms is Elm supplied by?",
        "by",
        "MATCH (f:Farm)-[:SUPPLIES]->(:Farm {name: 'Elm'}) RETURN DISTINCT f",
        (
            _link("They supply Elm.", "neighbors", "?Farm, SUPPLIES, Elm", "h1: 1 nodes (Ash)"),
            _submit("h1"),
        ),
    ),
    Example(
        "Which farms does Ash supply?",
        "does from",
        "MATCH (:Farm {name: 'Ash'})-[:SUPPLIES]->(f:Farm) RETURN DISTINCT f",
        (
            _link("Ash supplies them.", "neighbors", "Ash, SUPPLIES, ?Farm", "h1: 1 nodes (Elm)"),
            _submit("h1"),
        ),
    ),
    Example(
        "How many crops does Elm grow?",
        f"{_COUNT}",
        f"{_ELM} RETURN count(DISTINCT c)",
        (_ELM_GROWS, _submit("h1", "count")),
    ),
    Example(
        "Which crops of Elm have a height over 2?",
        "0 over above below under greater_than less_than before after",
        f"{_ELM} WHERE c.height > 2 RETURN DISTINCT c",
        (
            _ELM_GROWS,
            Call(
                "Keep the high ones.",
                "filter",
                {"of": "h1", "property": "height", "op": ">", "value": "2"},
                "h2: 1 nodes (Rye)",
            ),
            _submit("h2"),
        ),
    ),
    Example(
        "Which farms grow Rye but do not sell Oat?",
        f"{_SEVERAL} but not no excluding except",
        f"{_RYE} WHERE NOT {_OAT} RETURN DISTINCT f",
        (
            *(_GROW_RYE, _SELL_OAT),
            *(
                _combine("The first without the second.", "minus", "h3: 1 nodes (Elm)"),
                _submit("h3"),
            ),
        ),
    ),
    Example(
        "Which farms both grow Rye and also sell Oat?",
        f"{_SEVERAL} and both also common among as_well",
        f"{_RYE} MATCH {_OAT} RETURN DISTINCT f",
        (
            _GROW_RYE,
            _SELL_OAT,
            _combine("Those in both.", "and", "h3: 1 nodes (Ash)"),
            _submit("h3"),
        ),
    ),
    Example(
        "Which farms sell the crops that Elm grows?",
        "that those they any_of share same itself",
        f"{_ELM} MATCH (f:Farm)-[:SELLS]->(c) RETURN DISTINCT f",
        (
            _ELM_GROWS,
            _link("Now who sells those.", "neighbors", "?Farm, SELLS, h1", "h2: 1 nodes (Ash)"),
            _submit("h2"),
        ),
    ),
    Example(
        "Which relationships are there between Ash and Rye?",
        f"{_SEVERAL} {_EDGES} between join connect",
        "MATCH (:Farm {name: 'Ash'})-[r]-(:Crop {name: 'Rye'}) RETURN r",
        (
            _link("Edges.", "edges", "Ash, *, Rye", "h1: 1 edges (Ash GROWS Rye)", "either way"),
            _submit("h1"),
        ),
    ),
    Example(
        "List the edges between Elm and crops, other than SELLS.",
        f"{_EDGES} other_than except apart_from ignoring non besides",
        "MATCH (:Farm {name: 'Elm'})-[r]-(:Crop) WHERE type(r) <> 'SELLS' RETURN r",
        (
            _link(
                "Edges, without one type.",
                "edges",
                "Elm, all but SELLS, Crop",
                "h1: 2 edges (Elm GROWS Oat; Elm GROWS Rye)",
                "either way",
            ),
            _submit("h1"),
        ),
    ),
    Example(
        "How many SELLS edges are there from Ash?",
        f"{_EDGES} {_COUNT}",
        "MATCH (:Farm {name: 'Ash'})-[r:SELLS]->() RETURN count(r)",
        (
            _link("Count edges.", "edges", "Ash, SELLS, *", "h1: 1 edges (Ash SELLS Oat)"),
            _submit("h1", "count"),
        ),
    ),
    Example(
        "Which farm grows the most crops?",
        "most largest_number greatest_number",
        "MATCH (f:Farm)-[:GROWS]->(c:Crop) WITH f, count(DISTINCT c) AS n "
        "ORDER BY n DESC LIMIT 1 RETURN f",
        (
            _link("Rank farms.", "most", "?Farm, GROWS, Crop", "h1: 1 nodes (Elm; count: 2)", k=1),
            _submit("h1"),
        ),
    ),
    Example(
        "What are the names and acres of the farms in Kent?",
        "names what_is what_are whose all",
        "MATCH (f:Farm) WHERE f.county = 'Kent' RETURN f.name, f.acres",
        (
            _table(
                "Two columns, one test.",
                "Farm",
                ["Farm", "Farm.acres"],
                "h1: 1 rows (Ash, 40)",
                where=_test("Farm.county", "=", "Kent"),
            ),
            _submit("h1"),
        ),
    ),
    Example(
        "What is the average and maximum height of the crops that Elm grows?",
        "average mean maximum minimum total sum",
        f"{_ELM} RETURN avg(c.height), max(c.height)",
        (
            _table(
                "Aggregates over Elm's crops.",
                "Elm",
                ["avg(Crop.height)", "max(Crop.height)"],
                "h1: 1 rows (2.0, 3)",
                via=["GROWS"],
            ),
            _submit("h1"),
        ),
    ),
    Example(
        "How many farms are there in each county?",
        f"each per every {_COUNT}",
        "MATCH (f:Farm) RETURN f.county, count(f)",
        (
            _table(
                "A count for each county.",
                "Farm",
                ["Farm.county", "count(Farm)"],
                "h1: 2 rows (Devon, 1; Kent, 1)",
            ),
            _submit("h1"),
        ),
    ),
    Example(
        "Show the county of the farm with the highest acres.",
        "highest lowest largest smallest oldest youngest top order ordered sorted",
        "MATCH (f:Farm) WHERE f.acres IS NOT NULL RETURN f.county ORDER BY f.acres DESC LIMIT 1",
        (
            _table(
                "Order by acres, keep one.",
                "Farm",
                ["Farm.county"],
                "h1: 1 rows (Devon)",
                order=[{"by": "Farm.acres", "first": "highest"}],
                limit=1,
            ),
            _submit("h1"),
        ),
    ),
    Example(
        "Which farms grow at least 2 crops?",
        "at_least at_most more_than fewer_than",
        "MATCH (f:Farm)-[:GROWS]->(c:Crop) WITH f, count(DISTINCT c) AS n WHERE n >= 2 RETURN f",
        (
            _table(
                "Test a count for each farm.",
                "Farm",
                ["Farm"],
                "h1: 1 rows (Elm)",
                where=_test("count(Crop)", ">=", "2"),
                via=["GROWS"],
            ),
            _submit("h1"),
        ),
    ),
    Example(
        "Which farms do not sell any crop?",
        "not no never without any",
        "MATCH (f:Farm) WHERE NOT (f)-[:SELLS]->(:Crop) RETURN f",
        (
            _link("Farms that sell.", "neighbors", "?Farm, SELLS, Crop", "h1: 1 nodes (Ash)"),
            Call(
                "All the others.",
                "combine",
                {"a": "Farm", "op": "minus", "b": "h1"},
                "h2: 1 nodes (Elm)",
            ),
            _submit("h2"),
        ),
    ),
    Example(
        "How many different counties are there?",
        "different distinct unique",
        "MATCH (f:Farm) RETURN count(DISTINCT f.county)",
        (
            _table("Count values.", "Farm", ["count(distinct Farm.county)"], "h1: 1 rows (2)"),
            _submit("h1"),
        ),
    ),
    Example(
        "What is the shortest path from Ash to Elm?",
        "path chain route",
        "MATCH p = shortestPath((:Farm {name: 'Ash'})-[:SUPPLIES*]->(:Farm {name: 'Elm'})) "
        "RETURN p",
        (_link("A path.", "path", "Ash, SUPPLIES, Elm", "h1: 2 nodes (Ash; Elm)"), _submit("h1")),
    ),
)

# The semantic agent has other tools, and few enough ways to use them to be shown them all.
SEARCHING = (
    Example(
        "Which farms grow rye?",
        "",
        "",
        (
            Call("Find rye.", "search", {"text": "rye"}, "h1: 1 nodes (Rye)"),
            _link("Who grows it.", "neighbors", "?Farm, GROWS, h1", "h2: 2 nodes (Ash; Elm)"),
            _submit("h2"),
        ),
    ),
    Example(
        "How many crops does Ash sell?",
        "",
        "",
        (
            Call("Find Ash.", "search", {"text": "Ash"}, "h1: 1 nodes (Ash)"),
            _link("What it sells.", "neighbors", "h1, SELLS, ?Crop", "h2: 1 nodes (Oat)"),
            _submit("h2", "count"),
        ),
    ),
)
