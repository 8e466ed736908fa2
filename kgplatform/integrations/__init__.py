"""Bloom, Neo4j Browser, and other Python libraries."""
