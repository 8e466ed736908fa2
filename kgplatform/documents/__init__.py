"""Turns documents into chunks, entities and communities."""
