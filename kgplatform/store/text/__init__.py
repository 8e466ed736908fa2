"""Reads, searches and writes a domain's documents and chunks."""
