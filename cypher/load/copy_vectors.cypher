// Gives nodes of a staged copy the vectors of the stored nodes that they replace.
// Parameters: rows
UNWIND $rows AS row
MATCH (old) WHERE elementId(old) = row[0]
MATCH (n) WHERE elementId(n) = row[1]
SET n.kg_embedding = old.kg_embedding, n.kg_name = old.kg_name
