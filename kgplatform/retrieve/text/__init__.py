"""The retrievers that read a domain's text."""
