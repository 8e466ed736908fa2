import pytest

from tests.support import errors, write_files

GRAPHML = """<graphml>
<key id="k" attr.name="n" attr.type="int"/><graph>
<node id="a"/>
{}</graph></graphml>"""


@pytest.mark.parametrize(
    ("files", "line", "message"),
    [
        ({"graph.graphml": GRAPHML.format('<edge source="a" target="b"/>')}, 4, "unknown id 'b'"),
        (
            {"graph.graphml": GRAPHML.format('<node id="b"><data key="k">x</data></node>')},
            4,
            "type int",
        ),
        ({"graph.graphml": GRAPHML.format("<node>")}, 4, "not valid XML"),
        ({"graph.graphml": '<!DOCTYPE g [<!ENTITY a "b">]><graphml/>'}, 1, "entity"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_one_error_with_its_line(tmp_path, files, line, message):
    ((found_line, text),) = errors(write_files(tmp_path, files))
    assert found_line == line
    assert message in text
