"""Everything that reads or writes Neo4j."""
