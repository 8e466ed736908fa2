"""Writes graphs to Neo4j, all or nothing."""
