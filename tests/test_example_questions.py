"""The questions in docs/asking.md get their right answers, worked out from the files."""

import csv
import re

import networkx as nx
import pytest

from tests.manual import TEXT
from tests.support import ROOT

MUSIC = ROOT / "import" / "music-theory"
with (MUSIC / "learning-graph.csv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file))
NAMES = {row["ConceptID"]: row["ConceptLabel"] for row in ROWS}
NEEDS = nx.DiGraph(
    (row["ConceptLabel"], NAMES[needed])
    for row in ROWS
    for needed in filter(None, row["Dependencies"].split("|"))
)
CHORDS = {row["ConceptLabel"] for row in ROWS if row["TaxonomyID"] == "CHORD"}
KNOWN = {each for name in ("Major Scale", "Rests") for each in (name, *nx.descendants(NEEDS, name))}

# A set is the names in any order, a list is a path, and a tuple is the one edge that answers.
OF_MUSIC = {
    "What is Triads?": ["Triads", "CHORD"],
    "what comes right before cadences": {"Harmonic Function"},
    "im lost on cadences, what do i need all the way down": nx.descendants(NEEDS, "Cadences"),
    "What builds directly on Triads?": {"Triad Inversions", "Seventh Chords", "Diatonic Chords"},
    "What depends on Triads, directly or indirectly?": nx.ancestors(NEEDS, "Triads"),
    "Which prerequisites do Rests and Dots and Ties share?": {"Note Values"},
    "What does Cadences need that Triads does not?": {"Harmonic Function"},
    "quickest way from pitch to fugue": min(
        nx.all_shortest_paths(NEEDS.reverse(), "Pitch", "Fugue"),
        key=lambda path: [list(NAMES.values()).index(name) for name in path],
    ),
    "How does Triad Inversions relate to Triads?": {"Triad Inversions", "Triads"},
    "Which CHORD concepts don't need Triads, even indirectly?": CHORDS
    - nx.ancestors(NEEDS, "Triads"),
    "what has no prereqs": {"Pitch", "Beat"},
    "Is Octave anywhere upstream of Modes?": True,
    "How many prerequisites does Fugue have in total?": len(nx.descendants(NEEDS, "Fugue")),
    "I know Major Scale and Rests. What is left before Cadences?": nx.descendants(NEEDS, "Cadences")
    - KNOWN,
    "I know Major Scale and Rests. What can I start next?": {
        name for name in NEEDS if name not in KNOWN and set(NEEDS[name]) <= KNOWN
    },
    "I have done Major Scale. Am I ready for Triads?": set(NEEDS["Triads"])
    <= {"Major Scale", *nx.descendants(NEEDS, "Major Scale")},
    "Can I skip Triads and still do Fugue?": not nx.has_path(NEEDS, "Fugue", "Triads"),
    "If they fail Triads, what will they struggle with?": nx.ancestors(NEEDS, "Triads"),
}
OF_FILMS = {
    "who starred in salt road": {"Ada Stone", "Bo Reed"},
    "Who directed the films that Bo Reed acted in?": {"Ada Stone", "Cy Vale"},
    "films ada stone acted in but didnt direct": {"North Wind"},
    "Who acted in the same film as Ada Stone?": {"Bo Reed"},
    "Which films did Di Moss review with a rating above 80?": {"Last Tide"},
    "Apart from acting, what links Ada Stone to films?": ("ada", "DIRECTED", "f2"),
    "How many acting credits are there?": 4,
    "Which film has the largest cast?": {"Salt Road"},
    "the 3 oldest directors": ["Ada Stone", "Cy Vale"],
    "When was Bo Reed born?": 1970,
    "Did Ada Stone direct North Wind?": False,
}


def answered_as(answer, expected):
    """The part of the answer that has the form of `expected`."""
    assert answer.status == "answered", answer.text
    if isinstance(expected, tuple):
        (edge,) = answer.edges
        return edge.source, edge.type, edge.target
    return type(expected)(answer.items) if isinstance(expected, set | list) else answer.value


@pytest.mark.parametrize(
    ("heading", "expected"), [("Learning graphs", OF_MUSIC), ("Any other graph", OF_FILMS)]
)
def test_the_example_questions_are_answered(kb, films, heading, expected):
    section = TEXT["asking.md"].partition(f"## {heading}")[2].partition("\n#")[0]
    rows = (line for line in section.splitlines() if line.startswith("|"))
    assert re.findall(r"`(.*?)`", "\n".join(rows)) == list(expected)
    domain = kb.load_domain(MUSIC)[0].name if expected is OF_MUSIC else films
    answers = {each: answered_as(kb.ask(each, domain), right) for each, right in expected.items()}
    assert answers == expected
