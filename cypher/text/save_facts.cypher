// Keeps what a model found in a chunk on that chunk, so that the two go together.
// Parameters: domain, id, facts
MATCH (c:KgText {domain: $domain, id: $id})
SET c.kg_facts = $facts
