// The exact cosine of a vector with each of some nodes. Neo4j's function gives (1 + cosine) / 2.
// Parameters: domain, ids, vector
UNWIND $ids AS id
MATCH (n:Kg {domain: $domain, id: id})
WHERE n.kg_embedding IS NOT NULL
RETURN id, 2 * vector.similarity.cosine(n.kg_embedding, $vector) - 1 AS cosine
