"""Finds the things that a text names, by rule and with no model."""
