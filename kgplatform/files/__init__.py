"""Reads bytes, text, JSON and tables from users' files, and saves files safely."""
