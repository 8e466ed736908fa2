"""Adds text to a domain, and takes it out."""

from kgplatform.api.connection import Connection


class Documents(Connection):
    pass
