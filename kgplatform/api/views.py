"""Pictures of a domain, and the parts of it that they show."""

from kgplatform.api.connection import Connection


class Views(Connection):
    pass
