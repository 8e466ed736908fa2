"""Reads users' files into graphs."""
