"""Reads graphs from files and writes them back. `registry.py` lists the formats."""
