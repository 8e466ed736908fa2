// What a model found in each chunk that it has read.
// Parameters: domain
MATCH (c:KgText:Chunk {domain: $domain}) WHERE c.id IS NOT NULL AND c.kg_facts IS NOT NULL
RETURN c.id AS id, c.kg_facts AS facts
