"""The table of graph formats. To add one, write a module with a `FORMAT` and list it here."""

from kgplatform.formats import graph_tables, graphml, graphrag, json_graph, rdf, relational
from kgplatform.formats.learning import table as learning_table

# The first format that recognises a file or a folder gets it, so the most specific come first.
FORMATS = (
    graphrag.FORMAT,
    rdf.FORMAT,
    graphml.FORMAT,
    json_graph.FORMAT,
    learning_table.FORMAT,
    graph_tables.FORMAT,
    *relational.FORMATS,
)
# This reads what no format recognises: a learning graph may have any ending, and no header.
FALLBACK = learning_table.FORMAT
# Where one graph is saved in several formats, the earliest of these endings is read.
SUFFIXES = tuple(suffix for each in reversed(FORMATS) for suffix in each.suffixes)
