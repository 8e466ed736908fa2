"""Lays a graph out and draws it."""
