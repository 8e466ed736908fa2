// Stores embeddings, as 32-bit floats.
// Parameters: rows, copy
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row[0]
SET n:$($copy)
WITH n, row
CALL db.create.setNodeVectorProperty(n, 'kg_embedding', row[1])
