// How many edges users added to these nodes.
// Parameters: elements
UNWIND $elements AS element
MATCH (n)-[r]-() WHERE elementId(n) = element AND r.kg_source IS NULL
RETURN count(DISTINCT r) AS edges
