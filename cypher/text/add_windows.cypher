// The embedder reads less than a chunk, so each chunk has a vector for each of its windows.
// Parameters: rows, domain, copy
UNWIND $rows AS row
MATCH (c:KgText {domain: $domain, id: row[0]})
CREATE (w:KgWindow:$($copy))-[:WINDOW_OF]->(c)
WITH w, row
CALL db.create.setNodeVectorProperty(w, 'kg_embedding', row[1])
