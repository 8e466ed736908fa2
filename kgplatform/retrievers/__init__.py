"""Retrievers: each takes a question and a context, and returns evidence."""
