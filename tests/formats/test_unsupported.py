import gzip
import random

import pytest

from kgplatform import InputError
from kgplatform.formats.sources import find_sources
from tests.support import HEADER, errors, write_files, zipped

NOISE = random.Random(0).randbytes(2_000)
CYPHER = ':begin\nCREATE (:Person {id: 1, name: "Ann"});\n:commit\n'
SQL = "CREATE TABLE t (\nid, name\n);\nINSERT INTO t VALUES (1, 'Ann');\n"
GEXF = '<?xml version="1.0"?>\n<gexf><graph><nodes><node id="a"/></nodes></graph></gexf>'
CASES = [
    ("a.pdf", b"%PDF-1.7\n" + NOISE, "a PDF", "`kg ingest`"),
    ("a.csv", b"%PDF-1.7\n" + NOISE, "a PDF", "`kg ingest`"),
    ("a.docx", zipped({"word/document.xml": "x"}), "a Word document", "`kg ingest`"),
    ("a.md", "# Notes\n\nSome prose.\n", "If it is a document", "`kg ingest`"),
    ("a.csv", "<!DOCTYPE html>\n<html></html>", "a web page", "`kg ingest`"),
    ("neo4j.dump", b"DZV1" + NOISE, "a Neo4j dump", "`kg restore`"),
    ("shop.dump", b"PGDMP" + NOISE, "a PostgreSQL dump", "pg_restore"),
    *((name, CYPHER, "a Cypher script", "`kg register`") for name in ("a.cypher", "a.txt")),
    *((name, SQL, "a SQL dump", "sqlite3") for name in ("a.sql", "a.dump")),
    ("a.sql.gz", gzip.compress(SQL.encode()), "a SQL dump", "sqlite3"),
    *((name, GEXF, "a GEXF graph", "GraphML") for name in ("a.gexf", "a.xml")),
    *((name, "graph [\n node [ id 1 ]\n]", "a GML graph", "GraphML") for name in ("a.gml", "a")),
    *((name, "digraph g {\n a -> b\n}", "DOT graph", "GraphML") for name in ("a.dot", "a.txt")),
    ("a.net", '*Vertices 1\n1 "Ann"\n', "a Pajek network", "GraphML"),
    ("a.json", '{"id":1,"label":"a","outE":{}}\n{"id":2,"label":"a"}', "GraphSON", "GraphML"),
    ("a.owl", "Prefix(:=<urn:a#>)\nOntology(<urn:a>)", "functional", "Turtle"),
    ("a.owl", '<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "OWL/XML", "Turtle"),
    ("a.xml", "<catalog><book/></catalog>", "starts with <catalog>", "GraphML"),
    ("a.zip", zipped({"nodes.csv": "id\na"}), "a zip archive", "Unpack"),
    ("a.tar.gz", gzip.compress(bytes(257) + b"ustar\0"), "an archive", "Unpack"),
    ("a.csv", zipped({"xl/workbook.xml": "x"}), "is .xlsx", "that ending"),
    ("a", b"PAR1" + NOISE, "is .parquet", "that ending"),
    ("a.xls", b"\xd0\xcf\x11\xe0" + NOISE, "a spreadsheet", ".xlsx"),
    ("a.xlsx", b"\xd0\xcf\x11\xe0" + NOISE, "password-protected", "no password"),
    ("photo", b"\xff\xd8\xff\xe0" + NOISE, "an image", "Give a file"),
    ("a.db", b"\0\1\0\0Standard ACE DB" + NOISE, "an Access database", "CSV"),
    ("a.db", bytes(8) + b"DUCK\x05" + NOISE, "a DuckDB database", "EXPORT DATABASE"),
    ("a.parquet", "version https://git-lfs.github.com/spec/v1\n", "LFS pointer", "git lfs pull"),
    *(("a.bin", data, "not a text file", "format") for data in (NOISE, bytes(99) + NOISE)),
]


@pytest.mark.parametrize(("name", "content", "kind", "advice"), CASES, ids=[c[2] for c in CASES])
def test_a_file_is_named_for_what_it_is(tmp_path, caplog, name, content, kind, advice):
    ((_, message),) = errors(write_files(tmp_path, {name: content}) / name)
    assert kind in message
    assert advice in message
    assert caplog.messages == []


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.md", "a.dump"])
def test_a_course_on_sql_is_no_dump_even_with_a_fault(tmp_path, name):
    rows = 'ConceptLabel,Dependencies\nTable,\nCREATE TABLE,Table\nINSERT INTO,"Tabel"\n'
    ((line, message),) = errors(write_files(tmp_path, {name: rows}) / name)
    assert (line, "Tabel" in message, "kg ingest" in message) == (4, True, False)
    assert errors(write_files(tmp_path, {name: HEADER + "1,CREATE TABLE,,A"}) / name) == []


@pytest.mark.parametrize("name", ["a.pdf", "a.md"])
def test_a_folder_of_documents_points_to_ingest(tmp_path, name):
    with pytest.raises(InputError, match=r"holds no graph.*`kg ingest`"):
        find_sources([write_files(tmp_path, {name: "x"})])
