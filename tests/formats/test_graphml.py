import networkx as nx
import pytest

from kgplatform.core.graph import Graph
from kgplatform.formats.export import export
from tests.support import clean, content, errors, read, write_files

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


def key(key_id, kind, name=None, type_name="string"):
    return f'<key id="{key_id}" for="{kind}" attr.name="{name or key_id}" attr.type="{type_name}"/>'


def data(**values):
    return "".join(f'<data key="{name}">{value}</data>' for name, value in values.items())


def graph_of(folder, keys, body, name="a.graphml"):
    text = (
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:x="urn:x" '
        f'xmlns:y="http://www.yworks.com/xml/graphml">{"".join(keys)}<graph>{body}</graph></graphml>'
    )
    parsed = read(write_files(folder, {name: text}) / name)
    assert parsed.errors + parsed.warnings == []
    return list(parsed.graph.nodes), list(parsed.graph.edges)


@pytest.mark.parametrize("name", ["a.xml", "export"])
def test_tinkerpop(tmp_path, name):
    keys = [key(each, "node") for each in ("labelV", "name", "type", "label", "size")]
    keys += [key("labelE", "edge"), key("type", "edge"), key("size", "edge", type_name="int")]
    body = (
        f'<node id="1">{data(labelV="song", name="Rain", type="cover", label="EMI", size="L")}'
        "</node>"
        f'<node id="2">{data(labelV="artist::person", name="Ann")}</node>'
        f'<edge id="7" source="1" target="2">{data(labelE="sungBy", type="live", size=2)}</edge>'
    )
    assert graph_of(tmp_path, keys, body, name) == (
        [
            ("1", "Rain", ("song",), {"type": "cover", "label": "EMI", "size": "L"}),
            ("2", "Ann", ("artist", "person"), {}),
        ],
        [("1", "sungBy", "2", {"type": "live", "size": 2})],
    )


def test_gephi(tmp_path):
    keys = [key("label", "node"), key("edgelabel", "edge", "Edge Label")]
    keys += [key("weight", "edge", type_name="double"), *(key(c, "node", c, "int") for c in "rgb")]
    keys += [key(each, "node", type_name="float") for each in ("x", "y", "size")]
    keys += [key("kind", "node", "Kind"), key("name", "node"), key("size", "node", "Size", "int")]
    drawing = data(size=10.0, r=0, g=0, b=0, x=1.5, y=-2.5)
    body = (
        f'<node id="a">{data(label="Acme", kind="Firm", size=250)}{drawing}</node>'
        f'<node id="b">{data(label="B. Lee", name="Bob Lee")}{drawing}</node>'
        f'<edge source="a" target="b">{data(edgelabel="employs", weight=2.0)}</edge>'
        f'<edge source="a" target="b" label="pays">{data(edgelabel="monthly")}</edge>'
    )
    assert graph_of(tmp_path, keys, body) == (
        [
            ("a", "Acme", ("Firm",), {"Size": 250}),
            ("b", "Bob Lee", ("Node",), {"caption": "B. Lee"}),
        ],
        [("a", "employs", "b", {"weight": 2.0}), ("a", "pays", "b", {"caption": "monthly"})],
    )


def test_columns_called_x_and_size_are_kept_where_nothing_is_drawn(tmp_path):
    keys = [key(each, "node", type_name="float") for each in ("x", "size")]
    (node,), _ = graph_of(tmp_path, keys, f'<node id="a">{data(x=1.5, size=2.5)}</node>')
    assert node[-1] == {"x": 1.5, "size": 2.5}


def test_yed(tmp_path):
    def label(text, kind="Node"):
        return f'<y:{kind}Label x="1">{text}<y:LabelModel>\n</y:LabelModel></y:{kind}Label>'

    keys = [f'<key id="{k[0]}" for="{k}" yfiles.type="{k}graphics"/>' for k in ("node", "edge")]
    keys += [key("d", "node", "description"), key("g", "graph", "Description")]
    labels = label("") + label("Load&#10;balancer") + label("v2")
    realizers = "".join(f"<y:GroupNode>{label(text)}</y:GroupNode>" for text in ("Web", "Folder 1"))
    body = (
        f'<node id="n0">{data(n=f"<y:Realizers>{realizers}</y:Realizers>")}<graph>{data(g="x")}'
        f'<node id="n0::n0">{data(d="Fast", n=labels)}'
        "</node></graph></node>"
        f'<node id="n1">{data(n=label("&lt;html&gt;&lt;b&gt;R&amp;amp;D&lt;/b&gt;"))}</node>'
        f'<edge source="n0::n0" target="n1">{data(e=label("reads from", "Edge"))}</edge>'
        f'<edge source="n1" target="n0">{data(e="<y:Arrows/>")}</edge>'
    )
    details = {"description": "Fast", "caption": "v2", "group": "Web"}
    assert graph_of(tmp_path, keys, body) == (
        [
            ("n0", "Web", ("Node",), {}),
            ("n0::n0", "Load balancer", ("Node",), details),
            ("n1", "R&D", ("Node",), {}),
        ],
        [("n0::n0", "reads from", "n1", {}), ("n1", "RELATED_TO", "n0", {})],
    )


def test_an_export_is_not_taken_for_another_tools_and_other_tools_read_it(tmp_path):
    graph = Graph()
    keys = dict.fromkeys(["entity_type", "description", "source_id", "labelV", "labelE"], "12")
    graph.nodes.append("a", "A", ("T",), keys | {"note": " x", "notes": ["", "y"]})
    graph.edges.append("a", "R", "a", {"labelE": "R", "label": "R"})
    (file,) = export(graph, tmp_path, "graphml", overwrite=False)
    assert clean(file) == content(graph)
    assert nx.read_graphml(file).nodes["a"]["name"] == "A"


def test_yed_live(tmp_path):
    uri = 'y:attr.uri="http://www.yworks.com/xml/yfiles-common/2.0/'
    keys = [
        f'<key id="o" for="node" attr.name="Expanded" {uri}Expanded"><default>true</default></key>',
        f'<key id="n" for="node" attr.name="NodeLabels" {uri}NodeLabels"/>',
        f'<key id="e" for="edge" attr.name="EdgeLabels" {uri}EdgeLabels"/>',
    ]
    name = "<x:List><y:Label><y:Label.Text><![CDATA[Ann]]></y:Label.Text></y:Label></x:List>"
    body = (
        f'<node id="a">{data(n=name)}<port name="p"/></node><edge source="a" target="a">'
        '<data key="e"><x:List><y:Label Text="likes"/></x:List></data></edge>'
    )
    assert graph_of(tmp_path, keys, body) == (
        [("a", "Ann", ("Node",), {})],
        [("a", "likes", "a", {})],
    )
