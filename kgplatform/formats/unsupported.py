"""Names the kinds of file that cannot be loaded as a graph, and says what to do with each."""

import re
from pathlib import Path
from typing import NamedTuple

from kgplatform.files.text import suffix_of
from kgplatform.files.unpacking import first_bytes


class _Kind(NamedTuple):
    """`signature` is a pattern for a file's first bytes. `sign` is one that its text may contain.

    The libraries that tell a file's type would take a CSV that starts with BMI for a bitmap.
    """

    name: str
    advice: str
    suffixes: str = ""
    signature: bytes = b""
    sign: bytes = b""

    def __str__(self) -> str:
        return f"is {self.name}. {self.advice}"


_INGEST = "To add its text to a domain, use `kg ingest`."
_SAVE_AND_INGEST = "Save it as PDF or DOCX, and add its text to a domain with `kg ingest`."
_GEPHI = "Open it in Gephi, and export it as GraphML."
_TABLES = "Save its tables as CSV files in one folder, and load the folder."
_UNPACK = "Unpack it, and load what it holds."
_PROTEGE = "Open it in Protégé, and save it as Turtle or RDF/XML."
_NO_GRAPH = "Give a file of nodes and edges, or a database."

# The first that fits wins. Office files are zip archives, so they come before those.
_KINDS = (
    _Kind("a PDF, not a graph", _INGEST, ".pdf", rb"%PDF-"),
    _Kind("a Word document, not a graph", _INGEST, ".docx", rb"PK\x03\x04.*word/(document|_rels)"),
    _Kind("a document, not a graph", _SAVE_AND_INGEST, ".doc .odt .rtf .pages .epub", rb"\{\\rtf"),
    _Kind("a presentation, not a graph", _SAVE_AND_INGEST, ".ppt .pptx .odp"),
    _Kind(
        "a spreadsheet in a format that is not read",
        "Save it as .xlsx or CSV.",
        ".xls .xlsb .xlsm .ods .numbers",
    ),
    _Kind(
        "an old or password-protected Office file",
        "Save it as .xlsx or CSV, with no password.",
        signature=rb"\xd0\xcf\x11\xe0",
    ),
    _Kind(
        "a Neo4j dump",
        "To replace the whole managed database with it, use `kg restore`.",
        signature=rb"D[ZG]V1",
    ),
    _Kind(
        "a PostgreSQL dump",
        "Restore it with pg_restore, and load the database by its URL.",
        signature=rb"PGDMP",
    ),
    _Kind(
        "a Cypher script",
        "Run it in Neo4j, with cypher-shell or Browser, and name the graph with `kg register`.",
        ".cypher .cyp .cql",
        sign=rb"(?im)^[ \t]*(:begin|(CREATE|MERGE)\s*\(|CREATE CONSTRAINT|UNWIND \[|LOAD CSV)",
    ),
    _Kind(
        "a SQL dump",
        "Run it in a database, as in `sqlite3 new.db < FILE`, and load that file or its URL.",
        ".sql",
        sign=rb"(?im)^[ \t]*(CREATE TABLE|INSERT INTO|-- (MySQL|MariaDB|PostgreSQL database) dump)",
    ),
    _Kind("an Access database", _TABLES, ".mdb .accdb", rb".{4}Standard (Jet|ACE) DB"),
    _Kind(
        "a DuckDB database",
        "In DuckDB, run EXPORT DATABASE 'folder' (FORMAT parquet), and load the folder.",
        ".duckdb",
        rb".{8}DUCK[^ -~]",
    ),
    _Kind("a GEXF graph", _GEPHI, ".gexf", sign=rb"<gexf[\s>]"),
    _Kind("a GML graph", _GEPHI, ".gml", sign=rb"(?m)^graph\s*\[\s*\w+\s+[^=]"),
    _Kind(
        "a Graphviz DOT graph",
        _GEPHI,
        ".dot .gv",
        sign=rb"(?m)^[ \t]*(strict\s+)?(di)?graph\b[^{\n]*\s*\{",
    ),
    _Kind("a Pajek network", _GEPHI, sign=rb"(?im)^\*vertices\s+\d"),
    _Kind("a Gephi project", _GEPHI, ".gephi"),
    _Kind("a Cytoscape file", "Export the network as GraphML.", ".cys .xgmml .cyjs .cx .cx2"),
    _Kind(
        "a TinkerPop graph in GraphSON or Gryo",
        "Write it as GraphML, with g.io('graph.xml').write().",
        ".kryo .graphson",
        sign=rb'"(outE|inE)"\s*:|"@type"\s*:\s*"(g|tinker):',
    ),
    _Kind(
        "an ontology in OWL/XML, OBO, functional or Manchester syntax",
        _PROTEGE,
        ".owx .ofn .omn .obo",
        sign=rb"(?m)^[ \t]*(<Ontology\s|Prefix(\(|: )|Ontology(\(|: ))",
    ),
    _Kind(
        "a data file of Python, R, Arrow or a statistics program",
        _TABLES,
        ".pkl .pickle .gpickle .npy .npz .rds .rdata .feather .arrow .avro .orc .h5 .sav .dta .dbf",
        rb"\x80[\x02-\x05]|ARROW1\0|\x89HDF|\x93NUMPY",
    ),
    _Kind(
        "an image, not a text file",
        _NO_GRAPH,
        ".png .jpg .jpeg .gif .webp .bmp .tif .tiff .heic .svg",
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0[^\0]\0\0|MM\0\*",
    ),
    _Kind("a sound or video file", _NO_GRAPH, ".mp3 .wav .m4a .mp4 .mov .avi .mkv .webm"),
    _Kind("a zip archive", _UNPACK, ".zip", rb"PK\x03\x04"),
    _Kind(
        "an archive",
        _UNPACK,
        ".tar .tgz .7z .rar .bz2 .xz .zst",
        rb".{257}ustar[\0 ]|7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd",
    ),
    _Kind(
        "a Git LFS pointer, not the data itself",
        "Fetch the file with `git lfs pull`.",
        signature=rb"version https://git-lfs",
    ),
    _Kind("a web page, not a graph", _INGEST, sign=rb"(?i)\A\W*<(!doctype html|html)"),
)
_TEXT_DOCUMENTS = (".md", ".markdown", ".mdx", ".txt", ".rst", ".html", ".htm")
_MAY_QUOTE_CODE = (".md", ".markdown", ".graphml", ".ttl", ".trig")
_READ_BY_ENDING = {b"PK\x03\x04": ".xlsx", b"PAR1": ".parquet"}
SQLITE_START = b"SQLite format 3\0"


def refusal(path: Path) -> str | None:
    """Says what a file is, if its first bytes or its ending show that it cannot be loaded."""
    start, suffix = first_bytes(path), suffix_of(path)
    if start.startswith(SQLITE_START):
        return None
    if ending := _READ_BY_ENDING.get(start[:4]):
        if suffix == ending:
            return None
        is_table = ending == ".parquet" or (suffix != ".zip" and b"xl/" in start)
        if is_table and not _with_suffix(suffix):
            return f"is not a text file, and its real format is {ending}. Give it that ending."
    signed = [kind for kind in _KINDS if kind.signature and re.match(kind.signature, start, re.S)]
    kind = next(iter(_with_suffix(suffix) + signed), None)
    return str(kind) if kind else None


def explanation(path: Path) -> str | None:
    """Says what a file seems to be, once reading it as a graph has failed."""
    start = first_bytes(path)
    is_table = suffix_of(path) in (".csv", ".tsv") and re.match(rb".*(,|\t|;.)", start)
    if is_table or suffix_of(path) in _MAY_QUOTE_CODE:
        return None
    return next((str(kind) for kind in _KINDS if kind.sign and re.search(kind.sign, start)), None)


def document_advice(path: Path) -> str:
    """Returns a sentence to add to an error. A learning graph may be a table in such a file."""
    is_document = suffix_of(path) in _TEXT_DOCUMENTS
    return " If it is a document, add its text to a domain with `kg ingest`." * is_document


def _with_suffix(suffix: str) -> list[_Kind]:
    return [kind for kind in _KINDS if suffix in kind.suffixes.split()]
