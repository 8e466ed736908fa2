"""Presents a saved run: in the terminal, as a page, or against another run."""
