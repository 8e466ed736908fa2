"""Reads a question in everyday words: link, list the plans that the schema allows, rank, accept."""
