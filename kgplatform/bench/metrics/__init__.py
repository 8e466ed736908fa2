"""Scores each outcome, and sums the scores up with their uncertainty."""
