// Stores embeddings, as 32-bit floats, each with the name that it is of.
// Parameters: rows, copy
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row[0]
SET n:$($copy), n.kg_name = row[2]
WITH n, row
CALL db.create.setNodeVectorProperty(n, 'kg_embedding', row[1])
