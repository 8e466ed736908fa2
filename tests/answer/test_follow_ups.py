"""What a retriever is told of the answer before. Reading "which of them" is tested elsewhere."""

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from kgplatform import Evidence
from kgplatform.cli import ask as ask_command
from kgplatform.core.errors import UsageError
from kgplatform.plan import Anchor, Plan, Step, Walk
from kgplatform.retrievers import ckg
from kgplatform.retrievers.registry import RETRIEVERS, Retriever

NEEDS = "What are the prerequisites for Limit?"


@pytest.fixture(autouse=True)
def echo(monkeypatch):
    """A retriever that answers "them" with the nodes that it was given."""

    def retrieve(question, context):
        if question != "them":
            return ckg.retrieve(question, context)
        nodes = tuple(context.stored.nodes[each] for each in context.options.previous)
        return Evidence(status="answered" if nodes else "unsupported", nodes=nodes)

    monkeypatch.setitem(RETRIEVERS, "echo", Retriever("echo", retrieve))


def test_an_answer_its_json_its_ids_and_its_count_all_stand_for_its_nodes(kb, course):
    before = kb.ask(NEEDS, course)
    count = kb.run(Plan(Walk(Anchor("5"), Step("DEPENDS_ON")), "count"), course)
    for previous in (before, before.to_dict(), before.ids, count):
        assert kb.ask("them", course, retriever="echo", previous=previous).ids == ["1", "4"]
    assert kb.ask("them", course, retriever="echo").status == "unsupported"


def test_a_part_or_another_domains_nodes_are_not_passed_on(kb, course):
    cut_short = kb.ask(NEEDS, course, limit=1)
    for previous, why in [
        (cut_short, "cut short"),
        (cut_short.to_dict(), "cut short"),
        (kb.ask(NEEDS, "decoy"), "from the domain decoy"),
        (["1", "Graphing"], "no node with the id 'Graphing'"),
    ]:
        declined = kb.ask("them", course, retriever="echo", previous=previous)
        assert (declined.status, why in declined.text) == ("unsupported", True)
        assert kb.ask(NEEDS, course, previous=previous).text == kb.ask(NEEDS, course).text


@pytest.mark.parametrize("previous", ["14", [1, 4], {"items": ["Limit"]}])
def test_what_is_not_an_answer_is_refused(kb, course, previous):
    with pytest.raises(UsageError, match="list of its ids"):
        kb.ask("them", course, previous=previous)


def test_lines_on_stdin_follow_each_other_up(kg, course):
    lines = f"{NEEDS}\n\nthem\n{'?' * 2001}\nthem\n"
    answers = kg("ask", "-d", course, "--retriever", "echo", "--json", stdin=lines).lines
    assert [each["ids"] for each in answers] == [["1", "4"], ["1", "4"], [], []]
    assert [each["status"] for each in answers[2:]] == ["failed", "unsupported"]


def test_on_a_terminal_a_declined_question_can_be_reworded(course, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text(f"{NEEDS}\rWhat is Zebra?\rthem\r\x04")
        ask_command.ask(domain=course, retriever="echo")
    assert capsys.readouterr().out.splitlines()[-1] == "Function and Graphing."
