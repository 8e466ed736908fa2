"""General English, as data. Nothing here belongs to a particular graph."""
