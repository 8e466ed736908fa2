"""Runs the Cypher that a user wrote."""

from contextlib import nullcontext
from itertools import islice

import neo4j

from kgplatform.core.rows import Rows
from kgplatform.plan.evidence import Cypher
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.guard import require_read_only
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database
from kgplatform.store.record import DomainRecord, new_version
from kgplatform.store.values import plain
from kgplatform.store.write import lock


def read(database: Database, cypher: Cypher, limit: int) -> Rows:
    database.read(Cypher("RETURN 1"))  # Reconnects if the server has gone since the last query.
    require_read_only(database, cypher)
    with database.session(write=False) as session:
        return _rows(_start(session, cypher, database.query_seconds), limit)


def write(catalog: Catalog, cypher: Cypher, limit: int) -> Rows:
    """It waits for any load that is running, whose comparison would not have seen this write."""
    database = catalog.database
    has_domains = bool(database.read(statement("catalog/domains")))
    with lock.writers_lock(database) if has_domains else nullcontext():
        with database.session(write=True) as session:
            result = _start(session, cypher, database.query_seconds)
            rows = _rows(result, limit)
            changed = result.consume().counters.contains_updates
        for record in catalog.records() if changed and has_domains else []:
            _refresh(catalog, record)
    return rows


def _refresh(catalog: Catalog, record: DomainRecord) -> None:
    """Tell readers at once to drop what they remember, and recount a domain whose size moved."""
    database, nodes = catalog.database, record.scope.every_node()
    database.write(statement("catalog/update", key=record.key, fields={"version": new_version()}))
    size = database.scan(statement("catalog/size", nodes, domain=record.name))
    if size != [{"nodes": record.schema.nodes, "edges": record.schema.edges}]:
        catalog.read(record.name, lambda _: None)


def _start(session: neo4j.Session, cypher: Cypher, seconds: float) -> neo4j.Result:
    return session.run(neo4j.Query(cypher.query, timeout=seconds), dict(cypher.parameters))


def _rows(result: neo4j.Result, limit: int) -> Rows:
    columns = result.keys()
    rows = [dict(zip(columns, map(plain, r), strict=True)) for r in islice(result, limit)]
    return Rows(rows, columns, truncated=result.peek() is not None)
