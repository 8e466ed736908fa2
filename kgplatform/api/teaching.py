"""Study plans, the next concept, and what authors want to know of a course."""

from kgplatform.api.connection import Connection


class Teaching(Connection):
    pass
