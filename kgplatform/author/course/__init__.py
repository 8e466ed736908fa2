"""Has a language model draft a learning graph from a course description."""
