"""Learning graphs: concepts and their prerequisites, in a table or in JSON."""
