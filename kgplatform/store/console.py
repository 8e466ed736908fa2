"""Runs the Cypher that a user wrote."""

import json
from itertools import islice

import neo4j

from kgplatform.core.rows import Rows
from kgplatform.plan.evidence import Cypher
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.guard import require_read_only
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database
from kgplatform.store.read.introspection import scan_schema
from kgplatform.store.record import DomainRecord, new_version
from kgplatform.store.values import plain
from kgplatform.store.write import lock


def read(database: Database, cypher: Cypher, limit: int) -> Rows:
    database.read(Cypher("RETURN 1"))  # Reconnects if the server has gone since the last query.
    require_read_only(database, cypher)
    with database.session(write=False) as session:
        return _rows(_start(session, cypher, database.query_seconds), limit)


def write(catalog: Catalog, cypher: Cypher, limit: int) -> Rows:
    has_domains = bool(catalog.database.read(statement("catalog/domains")))
    database = catalog.database
    with database.session(write=True) as session:
        result = _start(session, cypher, database.query_seconds)
        rows = _rows(result, limit)
        changed = result.consume().counters.contains_updates
    if changed and has_domains:
        with lock.writers_lock(database):
            for record in catalog.records():
                _refresh(database, record)
    return rows


def _refresh(database: Database, record: DomainRecord) -> None:
    """The domain may have changed: tell readers to drop what they remember, and recount."""
    fields = {"version": new_version()}
    size = database.scan(statement("catalog/size", record.scope.every_node(), domain=record.name))
    if size != [{"nodes": record.schema.nodes, "edges": record.schema.edges}]:
        database.write(statement("load/adopt", domain=record.name, copy=record.copy))
        fields["schema"] = json.dumps(scan_schema(database.scan, record.scope).to_dict())
    database.write(statement("catalog/update", key=record.key, fields=fields))


def _start(session: neo4j.Session, cypher: Cypher, seconds: float) -> neo4j.Result:
    return session.run(neo4j.Query(cypher.query, timeout=seconds), dict(cypher.parameters))


def _rows(result: neo4j.Result, limit: int) -> Rows:
    columns = result.keys()
    rows = [dict(zip(columns, map(plain, r), strict=True)) for r in islice(result, limit)]
    return Rows(rows, columns, truncated=result.peek() is not None)
