"""Reads a database's tables and declared keys through SQLAlchemy, and never writes to it."""

import os
import sqlite3
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from sqlalchemy.exc import NoSuchModuleError, SAWarning

from kgplatform.core.errors import InputError, KgError, MissingExtraError, Problem
from kgplatform.core.progress import progress
from kgplatform.formats.relational.mapping import Link, Mapping
from kgplatform.formats.relational.relation import Relation
from kgplatform.formats.relational.urls import DatabaseUrl
from kgplatform.formats.relational.words import column_name

ROWS_AT_ONCE = 5_000
_CONNECT_SECONDS = 15
_READ_AS_THEY_ARE = (sql.Integer, sql.Numeric, sql.Float, sql.Boolean, sql.LargeBinary, sql.ARRAY)
# Each makes all the reads one snapshot. PostgreSQL's also fixes how times are spelt.
_OPENING = {
    "sqlite": ["BEGIN"],
    "postgresql": [
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
        "SET LOCAL DateStyle = ISO",
        "SET LOCAL TimeZone = UTC",
    ],
}
# These list the tables that only hold parts of other tables.
_PARTS = {"postgresql": "SELECT relname FROM pg_class WHERE relispartition"}
if sqlite3.sqlite_version_info >= (3, 37):
    _PARTS["sqlite"] = "SELECT name FROM pragma_table_list WHERE type = 'shadow'"


def read_sqlite(path: Path, mapping: Mapping, problems: list[Problem]) -> list[Relation]:
    undecodable = 0

    def decode(data: bytes) -> str:
        nonlocal undecodable
        try:
            return data.decode()
        except UnicodeDecodeError:
            undecodable += 1
            return data.decode(errors="backslashreplace")

    def connect() -> sqlite3.Connection:
        # A file in WAL mode cannot otherwise be opened in a folder that we may not write to.
        is_frozen = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
        uri = f"{path.resolve().as_uri()}?mode=ro&immutable={int(is_frozen)}"
        connection = sqlite3.connect(uri, uri=True)
        connection.text_factory = decode
        return connection

    engine = sql.create_engine("sqlite://", creator=connect, poolclass=sql.NullPool)
    tables = _Reader(path, mapping, problems).read(engine, "the database", str)
    if undecodable:
        message = f"{undecodable:,} text(s) are not UTF-8. Each stray byte is stored like \\xe9."
        problems.append(Problem(path, None, message))
    return tables


def read_server(address: DatabaseUrl, mapping: Mapping, problems: list[Problem]) -> list[Relation]:
    url, path = address.url, Path(address.name)
    if "+psycopg" in url.drivername and "connect_timeout" not in url.query:
        url = url.update_query_dict({"connect_timeout": str(_CONNECT_SECONDS)})
    failure: KgError
    try:
        engine = sql.create_engine(url, poolclass=sql.NullPool)
    except NoSuchModuleError:
        message = f"SQLAlchemy knows no database called '{url.drivername}'."
        failure = KgError(f"{message} Correct the start of the URL, or install its dialect.")
    except ImportError as error:
        if url.drivername == "postgresql+psycopg":
            failure = MissingExtraError("Reading PostgreSQL", "sql")
        else:
            message = f"Reading {address} needs the Python module '{error.name}'."
            failure = KgError(f"{message} Install it, or name another driver in the URL.")
    except Exception as error:  # A dialect raises what it likes for an option that it dislikes.
        failure = KgError(f"{address} cannot be used: {address.without_secrets(str(error))}")
    else:
        return _Reader(path, mapping, problems).read(engine, str(address), address.without_secrets)
    raise failure


class _Reader:
    def __init__(self, path: Path, mapping: Mapping, problems: list[Problem]) -> None:
        self._path, self._mapping, self._problems = path, mapping, problems
        self._table: str | None = None

    def read(self, engine: sql.Engine, title: str, censor: Callable[[str], str]) -> list[Relation]:
        try:
            # SQLAlchemy warns of column types that it does not know. Those are read as text.
            quiet = warnings.catch_warnings(action="ignore", category=SAWarning)
            with quiet, engine.connect() as connection:
                return self._tables(connection)
        except Exception as error:  # Drivers raise errors of their own as well as SQLAlchemy's.
            reason = " ".join(censor(str(getattr(error, "orig", None) or error)).split()).rstrip(
                "."
            )
        # Raised out here, the error has no cause that could show the password in a traceback.
        if self._table is None:
            message = f"cannot read {title}: {reason}. Check that it is whole and open to you."
        else:
            message = f"cannot read the table '{self._table}': {reason}. --mapping can skip it."
        raise InputError.at(self._path, None, message)

    def _tables(self, connection: sql.Connection) -> list[Relation]:
        dialect = connection.dialect.name
        for statement in _OPENING.get(dialect, []):
            connection.exec_driver_sql(statement)
        inspector = sql.inspect(connection)
        parts = set(connection.scalars(sql.text(_PARTS[dialect]))) if dialect in _PARTS else set()
        names = [name for name in sorted(inspector.get_table_names()) if name not in parts]
        self._warn_of_the_rest(inspector)
        tables, types = {}, {}
        for self._table in names:
            table = tables[self._table] = Relation(self._table, self._path, {})
            try:
                types[table.name] = {
                    c["name"]: c["type"] for c in inspector.get_columns(table.name)
                }
            except sql.exc.DBAPIError:
                if not self._mapping.of(table.name).skip:
                    raise
                continue
            table.columns = {column: [] for column in types[table.name]}
            table.key = tuple(inspector.get_pk_constraint(table.name)["constrained_columns"])
            table.ignores_case = _ignores_case(connection, table.name)
        wanted = [table for table in tables.values() if not self._mapping.of(table.name).skip]
        for table in wanted:
            self._table = table.name
            table.links = list(dict.fromkeys(self._links(inspector, table, tables, parts)))
        links = [link for table in wanted for link in table.links]
        links += [link for table in self._mapping.tables.values() for link in table.links or ()]
        in_keys = {column for link in links for column in (*link.columns, *link.key)}
        for table in wanted:
            self._table = table.name
            self._fill(connection, table, types[table.name], in_keys)
        return list(tables.values())

    def _warn_of_the_rest(self, inspector: sql.Inspector) -> None:
        if inspector.dialect.name == "postgresql":
            known = ("information_schema", inspector.default_schema_name)
            schemas = [each for each in inspector.get_schema_names() if each not in known]
            if others := [schema for schema in schemas if inspector.get_table_names(schema)]:
                message = (
                    f"the tables of the schema(s) {', '.join(others)} are not read. To load one, "
                    f"end the URL with ?options=-csearch_path={others[0]}"
                )
                self._problems.append(Problem(self._path, None, message))

    def _links(
        self,
        inspector: sql.Inspector,
        table: Relation,
        tables: dict[str, Relation],
        parts: set[str],
    ) -> Iterator[Link]:
        for declared in inspector.get_foreign_keys(table.name):
            if (referred := declared["referred_table"]) in parts:
                continue
            columns = tuple(_as_spelt(c, table.columns) for c in declared["constrained_columns"])
            is_here = declared["referred_schema"] in (None, inspector.default_schema_name)
            target = tables.get(_as_spelt(referred, tables)) if is_here else None
            if target is not None:
                named = (_as_spelt(c, target.columns) for c in declared["referred_columns"])
                key = tuple(named) or target.key
                if len(key) == len(columns) and target.has(key) and table.has(columns):
                    yield Link(columns=columns, to=target.name, key=key)
                    continue
            message = f"{', '.join(columns)} refers to a key of '{referred}' that is not there."
            self._problems.append(table.problem(f"{message} Its values are kept."))

    def _fill(
        self, connection: sql.Connection, table: Relation, types: dict[str, Any], in_keys: set[str]
    ) -> None:
        """Reads the rows in batches. A column that is left out is read only if it may be a key."""
        plan = self._mapping.of(table.name)
        keys = {*in_keys, *table.key, *(plan.key or ())}
        names = [c for c in types if c not in plan.leave_out or c in keys or column_name(c).marker]
        is_postgres = connection.dialect.name == "postgresql"
        # The driver would refuse the date 'infinity', and round an interval or a number in JSON.
        as_text = {c for c in names if is_postgres and not isinstance(types[c], _READ_AS_THEY_ARE)}
        selected: list[Any] = [
            sql.cast(sql.column(c), sql.Text) if c in as_text else sql.column(c) for c in names
        ]
        query: Any = sql.select(*selected or [sql.null()]).select_from(sql.table(table.name))
        size = 0
        with progress(f"Reading {table.name}"):
            result = connection.execute(query, execution_options={"yield_per": ROWS_AT_ONCE})
            for rows in result.partitions(ROWS_AT_ONCE):
                size += len(rows)
                for column, cells in zip(names, zip(*rows, strict=True), strict=False):
                    table.columns[column] += _shared(cells)
        for column in types:
            if column not in names:
                table.columns[column] = [None] * size
            elif column in as_text:
                table.columns[column] = _parsed(table.columns[column], types[column])


def _shared(cells: tuple[Any, ...]) -> list[Any]:
    """Keeps one copy of each text in a batch, which saves most of a big table's memory."""
    texts: dict[str, str] = {}
    return [
        texts.setdefault(c, c) if type(c) is str else bytes(c) if type(c) is memoryview else c
        for c in cells
    ]


def _parsed(texts: list[Any], column_type: object) -> list[Any]:
    """Converts PostgreSQL's dates and times. One that Python has no value for stays text."""
    kinds: dict[type, Any] = {sql.DateTime: datetime, sql.Date: date, sql.Time: time}
    kind = next((kind for base, kind in kinds.items() if isinstance(column_type, base)), None)
    for row, text in enumerate(texts if kind else ()):
        with suppress(TypeError, ValueError):
            texts[row] = kind and kind.fromisoformat(text)
    return texts


def _ignores_case(connection: sql.Connection, table: str) -> bool:
    if connection.dialect.name != "sqlite":
        return connection.dialect.name in ("mysql", "mariadb", "mssql")
    query = sql.text("SELECT sql LIKE '%COLLATE%NOCASE%' FROM sqlite_master WHERE name = :table")
    return bool(connection.scalar(query, {"table": table}))


def _as_spelt(name: str, known: dict[str, Any]) -> str:
    """SQLite lets a foreign key spell a table or a column in another case."""
    return name if name in known else next((k for k in known if k.lower() == name.lower()), name)
