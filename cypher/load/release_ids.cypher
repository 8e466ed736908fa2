// Takes the ids off nodes, which locks them, and lets two nodes exchange ids.
// Parameters: rows
UNWIND $rows AS element
MATCH (n) WHERE elementId(n) = element
REMOVE n.id
