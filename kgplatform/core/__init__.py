"""The types that every layer shares: graphs, schemas, chunks, errors, limits and settings."""
