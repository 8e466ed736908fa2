"""Reads everyday wording as a plan, with no language model."""
