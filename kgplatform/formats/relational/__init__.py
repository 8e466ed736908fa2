"""Tables with keys, in a database or in files, read as a graph."""
