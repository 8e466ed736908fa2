"""Hands a domain to other tools."""

from kgplatform.api.connection import Connection


class Integrations(Connection):
    pass
