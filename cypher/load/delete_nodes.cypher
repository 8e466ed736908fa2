// Deletes nodes that have left their source.
// Parameters: rows
UNWIND $rows AS element
MATCH (n) WHERE elementId(n) = element
DETACH DELETE n
