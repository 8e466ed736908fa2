"""Trains the reader's model. `python -m training` rebuilds it."""
