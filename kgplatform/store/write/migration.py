"""Brings a domain that an earlier release stored up to the present format, before it is reloaded.

Format 1 listed the loaded labels and keys once, on the domain's record. Format 2 marks them on each
node and edge. Readers need no migration, and one that is interrupted is simply run again.
"""

from kgplatform.core.graph import Graph
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database
from kgplatform.store.record import DomainRecord, digest_of


def migrate(database: Database, record: DomainRecord, graph: Graph) -> None:
    if (loaded := record.format_1_keys) is None:
        return
    node_keys, edge_keys = loaded["node_keys"], loaded["edge_keys"]
    if record.digest == digest_of(graph):
        # The source is as it was, so a value that it lacks was filled in by hand.
        node_keys = edge_keys = []
    on_nodes = {"labels": loaded["labels"], "keys": ["name", *node_keys]}
    database.write(statement("load/migrate_nodes", None, domain=record.name, **on_nodes))
    if edge_keys:
        database.write(statement("load/migrate_edges", domain=record.name, keys=edge_keys))
