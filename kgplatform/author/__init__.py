"""Builds learning graphs: from a course description, or from structured data."""
