"""Turns a retriever's evidence into an answer."""
