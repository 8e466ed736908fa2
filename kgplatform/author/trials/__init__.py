"""Builds a learning graph and a prose corpus from ClinicalTrials.gov records, with no model."""
