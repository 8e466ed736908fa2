"""Reads a question as a plan, with no language model."""
