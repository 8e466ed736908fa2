"""Generates questions, with their gold, for a loaded domain."""
