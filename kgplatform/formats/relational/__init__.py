"""Tables with keys, in a database or in files, read as a graph."""

from kgplatform.formats.format import Format

FORMATS: tuple[Format, ...] = ()
