// Copies stored nodes into a staged copy, with their vectors and whatever users added to them.
// Parameters: rows, copy, keep_vectors
UNWIND $rows AS element
MATCH (old) WHERE elementId(old) = element
CREATE (n:$($copy):$([label IN labels(old) WHERE NOT label STARTS WITH 'Kg_']))
SET n = old {.*, domain: null, kg_embedding: CASE WHEN $keep_vectors THEN old.kg_embedding END}
RETURN n.id AS id, elementId(n) AS element
