// Writes documents and their chunks. A chunk that was there keeps its windows and its facts.
// Parameters: rows, domain, copy
UNWIND $rows AS row
MERGE (d:KgText {domain: $domain, id: row.id})
SET d:Document:$($copy), d += row.properties
WITH d, row
UNWIND row.chunks AS chunk
MERGE (c:KgText {domain: $domain, id: chunk.id})
ON CREATE SET c:Chunk:$($copy)
SET c += chunk
MERGE (c)-[:PART_OF]->(d)
