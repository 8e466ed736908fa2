"""Retrievers in which a model explores the graph step by step."""
