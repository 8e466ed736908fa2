// Brings stored nodes in line with their source. A null removes a property.
// Parameters: rows, copy
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row.element
REMOVE n:$(row.old_labels)
SET n:$(row.labels), n:$($copy), n += row.properties
