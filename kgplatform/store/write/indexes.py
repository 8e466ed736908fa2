"""Creates the constraints and indexes that stored domains rely on."""

from collections.abc import Mapping

from kgplatform.core.errors import QueryError
from kgplatform.store.cypher.syntax import quoted
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database

_CONSTRAINTS = (
    {"name": "kg_node_identity", "label": "Kg", "keys": "(n.domain, n.id)"},
    {"name": "kg_text_identity", "label": "KgText", "keys": "(n.domain, n.id)"},
    {"name": "kg_domain_key", "label": "KgDomain", "keys": "n.key"},
    {"name": "kg_lock_name", "label": "KgLock", "keys": "n.name"},
)
_NAME_INDEX = "kg_names"


def create_vector_indexes(database: Database, dimensions: Mapping[str, int]) -> None:
    """One for each of these copies. Neo4j forgets its query plans at each such commit."""
    with database.transaction() as run:
        for copy, size in dimensions.items():
            run(statement("load/vector_index", {"copy": quoted(copy)}, dimensions=size))
    for copy in dimensions:
        database.write(statement("load/await_index", name=copy))


def prepare_database(database: Database) -> None:
    """Create whatever is missing of the constraints, the index of names and the lock's node."""
    from tenacity import Retrying, retry_if_exception_type, stop_after_attempt

    # Two first loads at once race to make the same constraints.
    raced = retry_if_exception_type(QueryError)
    Retrying(retry=raced, stop=stop_after_attempt(5), reraise=True)(_create_missing, database)


def _create_missing(database: Database) -> None:
    names = [_NAME_INDEX, *(constraint["name"] for constraint in _CONSTRAINTS)]
    if len(database.read(statement("load/indexes", names=names))) < len(names):
        for constraint in _CONSTRAINTS:
            database.write(statement("load/unique", constraint))
        database.write(statement("load/name_index"))
        database.write(statement("load/await_index", name=_NAME_INDEX))
    database.write(statement("load/create_lock"))
