"""Brings a domain that an earlier release stored up to the present format, before it is reloaded.

Format 1 listed the loaded labels and keys once, on the domain's record. Format 2 marks them on each
node and edge. Readers need no migration, and one that is interrupted is simply run again.
"""

from kgplatform.core.graph import Graph
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database
from kgplatform.store.record import DomainRecord, digest_of


def old_marks(record: DomainRecord) -> tuple[list[str], list[str]]:
    """What `kg_loaded` may list on the nodes, and on the edges, of a domain in format 1."""
    if (loaded := record.format_1_keys) is None:
        return [], []
    labels = (f":{label}" for label in loaded["labels"])
    return [*labels, "name", *loaded["node_keys"]], loaded["edge_keys"]


def migrate(database: Database, record: DomainRecord, graph: Graph) -> None:
    on_nodes, on_edges = old_marks(record)
    if on_nodes and record.digest == digest_of(graph):
        # The source is as it was, so a value that it lacks was filled in by hand.
        on_nodes, on_edges = on_nodes[: on_nodes.index("name") + 1], []
    for part, marks in (("nodes", on_nodes), ("edges", on_edges)):
        if marks:
            database.write(statement(f"load/migrate_{part}", domain=record.name, keys=marks))
