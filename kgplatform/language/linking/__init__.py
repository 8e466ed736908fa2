"""Finds the nodes that a question, a document or a command's argument names."""
