"""Builds new learning graphs."""

from kgplatform.api.connection import Connection


class Authoring(Connection):
    pass
