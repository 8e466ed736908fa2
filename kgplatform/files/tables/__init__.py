"""Reads CSV, TSV, xlsx and parquet files as a header and columns."""
