// Writes a document and its chunks. A chunk that was there keeps its windows and its facts.
// Parameters: domain, document, copy, properties, chunks
MERGE (d:KgText {domain: $domain, id: $document})
SET d:Document:$($copy), d += $properties
WITH d
UNWIND $chunks AS chunk
MERGE (c:KgText {domain: $domain, id: chunk.id})
ON CREATE SET c:Chunk:$($copy)
SET c += chunk
MERGE (c)-[:PART_OF]->(d)
