"""Reads a stored domain: its nodes, its schema, and the results of plans and queries."""
