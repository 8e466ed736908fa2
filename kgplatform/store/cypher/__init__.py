"""Builds Cypher from plans and templates, and checks the Cypher that others wrote."""
