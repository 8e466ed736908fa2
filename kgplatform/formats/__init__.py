"""Reads graphs from files and writes them back, with one module for each format."""
