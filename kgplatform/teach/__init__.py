"""Study plans, the next concept, and the analysis of a course."""
