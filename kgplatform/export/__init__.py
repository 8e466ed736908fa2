"""Writes a graph to files that load as the same graph."""
