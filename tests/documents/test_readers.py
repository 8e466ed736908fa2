import io
import json
from types import SimpleNamespace

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplatform.core.errors import InputError
from kgplatform.documents.chunking import chunks_of, split, windows_of
from kgplatform.documents.ontology import read_ontology
from kgplatform.documents.readers import docling, read_sections
from kgplatform.models.tokens import token_counter
from kgplatform.plan.evidence import to_passage
from tests.documents.pdfs import pdf
from tests.support import write_files, zipped

MARKDOWN = """\
---
title: Ignored
---
# Café

See [the guide](../guide.md) and `a[i](x.y)`.

```sh
# not a heading
```

Brewing
-------
<div class="note">Use 93 °C water.</div>
"""


def test_markdown_is_split_at_its_real_headings(read):
    assert [(each.headings, each.text) for each in read("a.md", MARKDOWN)] == [
        (("Café",), "Café\n\nSee the guide and `a[i](x.y)`.\n\n```sh\n# not a heading\n```"),
        (("Café", "Brewing"), "Brewing\n\nUse 93 °C water."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(read, encoding):
    saved = MARKDOWN.replace("\n", "\r\n").encode(encoding)
    assert read("b.MD", saved) == read("a.md", MARKDOWN)


def test_a_page_loses_its_menus_and_scripts_and_keeps_its_tables(read):
    page = """<html><head><meta charset="koi8-r"><title>T</title></head><nav>Home</nav>
    <h1>Чай</h1><script>x()</script><p>One <b>two</b>,<br>three.<!-- no --></p>
    <table><tr><td>a</td><td>b</td></tr></table>"""
    (section,) = read("a.html", page.encode("koi8-r"))
    assert section.text == "Чай\n\nOne two,\nthree.\n\n| a | b |"


def test_word_keeps_headings_and_tables_in_order(read):
    document, saved = docx.Document(), io.BytesIO()
    document.add_heading("Prices", 1)
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Tea", "3"
    document.add_paragraph("In euros.")
    document.save(saved)
    assert [each.text for each in read("a.docx", saved.getvalue())] == [
        "Prices\n\n| Tea | 3 |\n\nIn euros."
    ]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<p>a" * 3000, "\n\n".join("a" * 3000)),
        ("<head><title>T</title><p>No body tag.", "No body tag."),
        ("<body>In.</body></html><p>After.", "In.\n\nAfter."),
        ('<script src="a.js"/><p>XHTML.</p>', "XHTML."),
        (
            "<h1><div>Title</div></h1><p>10<sup>3</sup> on the 1<sup>st</sup>",
            "Title\n\n10^3 on the 1st",
        ),
        ("<main hidden>Old.</main><main>New.</main>Outside.", "New."),
        ("<meta charset=gb2312>朱镕基".encode("gbk"), "朱镕基"),
        ("<meta charset=koi8-r>Saved again: é", "Saved again: é"),
        ("<table><tr><td><h1>__init__</h1><p># of items</table>", "__init__\n\n# of items"),
        (b"<meta charset=latin1>\x93Tea\x94", "“Tea”"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_a_page_reads_as_a_browser_shows_it(read, page, text):
    assert [each.text for each in read("a.html", page)] == [text]


def test_word_is_read_once_and_whole(read):
    def run(text, style=""):
        return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"

    def table(content):
        return f"<w:tbl><w:tr><w:tc>{content}</w:tc></w:tr></w:tbl>"

    def part(root, content):
        return f'<w:{root} xmlns:w="w" xmlns:mc="mc">{content}</w:{root}>'

    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    body = f"""<w:p><w:pPr><w:pStyle w:val="Mine"/></w:pPr>{run("Sizes")}</w:p>
        <w:p>{run("3")}<w:r><w:noBreakHyphen/></w:r>{run("5 m")}
        {run("2", '<w:vertAlign w:val="superscript"/>')}<w:moveFrom>{run("Moved.")}</w:moveFrom>
        <w:r><w:footnoteReference w:id="1"/></w:r>
        <w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r></w:p>
        {table(table(f"<w:p>{run('Nested.')}</w:p>"))}"""
    style = '<w:style w:styleId="Mine"><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
    note = f'<w:footnote w:id="1"><w:p>{run("Roughly.")}</w:p></w:footnote>'
    parts = {
        "_rels/.rels": '<a><b Type="/officeDocument" Target="word/document.xml"/></a>',
        "word/document.xml": part("document", f"<w:body>{body}</w:body>"),
        "word/styles.xml": part("styles", style),
        "word/footnotes.xml": part("footnotes", note),
    }
    (section,) = read("a.docx", zipped(parts))
    assert section.headings == ("Sizes",)
    assert section.text.split("\n\n") == ["Sizes", "3-5 m^2", "Roughly.", "Boxed.", "Nested."]


LONG = f"A baker has {'a very ' * 40}cold kitchen. Why is the dough slow to rise?"


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("a.md", f"## 1. Salt\nSome.\n## {LONG}\nYeast likes warmth.", LONG),
        ("a.md", f"## 1. Salt\nSome.\n\n{LONG}\n---\nYeast likes warmth.", LONG),
        ("a.html", f"<h2>1. Salt</h2>Some.<h2>{LONG}</h2>Yeast likes warmth.", LONG),
        ("a.md", f"## 1. Salt\nSome.\n## {'x' * 900}\nYeast likes warmth.", f"{'x' * 500}..."),
        ("a.md", "# Salt\nSome.\n\nOn two\nlines\n===\nYeast likes warmth.", "On two lines"),
        ("a.md", '## Salt\nSome.\n\n<h2 id="a">Dough</h2>\n\nYeast likes warmth.', "Dough"),
        ("a.md", "## Salt\nSome.\n## If t > 20\nYeast likes warmth.", "If t\xa0>\xa020"),
    ],
    ids=["long", "underlined", "page", "endless", "two lines", "tag", "greater than"],
)
def test_a_passage_is_cited_under_its_own_heading(read, name, content, title):
    chunk = chunks_of(name, read(name, content), 512, 50)[-1]
    assert chunk.text.endswith("Yeast likes warmth.")
    assert to_passage(chunk).place == f"{name}, {title}"


def test_what_docling_reads_only_in_part_is_refused_with_its_reasons(tmp_path, monkeypatch):
    error = SimpleNamespace(error_message="Page failed to parse.", page_no=7)
    result = SimpleNamespace(status="partial_success", errors=[error])
    monkeypatch.setattr(docling, "_converter", lambda: SimpleNamespace(convert=lambda _: result))
    with pytest.raises(InputError, match=r"only part of it: Page failed to parse \(page 7\)"):
        read_sections(write_files(tmp_path, {"a.pdf": pdf("Words")}) / "a.pdf", "docling")


def test_a_pdf_knows_its_pages(read):
    sections = read("a.pdf", pdf("First page.", "", "Third page."))
    assert [(each.page, each.text) for each in sections] == [(1, "First page."), (3, "Third page.")]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", pdf(""), "scanned"),
        ("a.pdf", pdf("Secret words", encrypted=True), "encrypted"),
        ("a.pdf", b"%PDF-1.4 and no more", "not a readable PDF"),
        ("a.docx", b"PK\3\4 cut", "not a readable Word file"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "encrypted"),
        ("a.docx", zipped({"_rels/.rels": "<a>" * 300 + "</a>" * 300}), "nested too deeply"),
        ("a.md", " \n", "has no text"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + b"a" * 50, "not a text file"),
        ("a.pptx", "x", "format that is not read"),
        ("a.html", "<div>" * 5000 + "x", "nested too deeply"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_an_unreadable_file_says_why(read, name, content, reason):
    with pytest.raises(InputError, match=reason):
        read(name, content)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glossary.md", "## L\n#### Limit\nA value neared.\n\n**Example:** 0.\n#### Slope\nRise."),
        (
            "a.md",
            "# Intro\n**Bold**: no.\n# Glossary\n- **Limit**: A value neared.\n- **Slope** - Rise.",
        ),
        ("Glossary.txt", "Limit: A value neared.\nSlope: Rise."),
        (
            "glossary.md",
            "| Term | Meaning |\n|---|---|\n| Limit | A value neared. |\n| Slope | Rise. |",
        ),
        (
            "a.html",
            "<h1>Glossary</h1><dl><dt>Limit</dt><dd>A value neared.</dd>"
            "<dt>Slope</dt><dd>Rise.</dd></dl>",
        ),
    ],
)
def test_glossary_entries_in_every_usual_form(read, name, content):
    entries = [each for each in read(name, content) if each.term]
    assert [each.term for each in entries] == ["Limit", "Slope"]
    assert entries[0].text.startswith("Limit\n\nA value neared.")


@given(
    st.lists(st.sampled_from(["word", "end.", "\n\n", "漢字", "x" * 300]), min_size=1, max_size=200)
)
def test_pieces_fit_and_lose_nothing(words):
    text = " ".join(words)
    pieces = list(split(text, 32, 0))
    assert "".join("".join(pieces).split()) == "".join(words).replace("\n", "")
    assert all(len(piece) < 32 * 40 for piece in pieces)


def test_chunks_overlap_and_windows_fit_the_embedder(read):
    text = " ".join(f"Sentence number {n} is here." for n in range(300))
    chunks, count = chunks_of("a.md", read("a.md", f"# Title\n{text}"), 512, 50), token_counter()
    assert all(400 < count(chunk.text) <= 512 for chunk in chunks[:-1])
    assert chunks[1].text[:100] in chunks[0].text
    windows = windows_of(chunks[0])
    assert max(map(count, windows)) < 254
    assert windows[-1].endswith(chunks[0].text[-100:])


def test_an_ontology_reads_alike_from_json_and_toml(tmp_path):
    relation = {"label": "BORN_IN", "domain": "Person", "range": "City"}
    files = {
        "a.json": json.dumps({"concepts": [{"label": "Person"}], "relations": [relation]}),
        "a.toml": '[[relations]]\nname = "BORN_IN"\nsource = "Person"\ntarget = "City"',
        "b.toml": '```toml\ntypes =\xa0["Person"]\n'
        'relations = [{name = "BORN_IN", source = "PERSON", target = "City"}]\n```',
        "bad.json": '{"relations": [\n{"source": "Person"}]}',
    }
    write_files(tmp_path, files)
    assert read_ontology(tmp_path / "a.json") == read_ontology(tmp_path / "a.toml")
    assert read_ontology(tmp_path / "a.json") == read_ontology(tmp_path / "b.toml")
    with pytest.raises(InputError, match=r"line 2: .* needs a name"):
        read_ontology(tmp_path / "bad.json")


def test_the_real_documents(shared):
    def sections(name):
        return read_sections(shared / "documents" / name)

    assert {each.page for each in sections("multi_page.pdf")} == {1, 2, 3, 4, 5}
    book = sections("GeoTopo-komprimiert.pdf")
    assert any("Kompaktheit" in str(each.headings) for each in book)
    assert next(each.page for each in book if "Stichwortverzeichnis" in each.headings) == 115
    duck = sections("wiki_duck.html")
    assert ("Duck", "Behaviour", "Feeding") in [each.headings for each in duck]
    assert not any("Random article" in each.text for each in duck)
