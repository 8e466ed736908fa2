// The communities or profiles nearest in meaning.
// Parameters: domain, label, vector, k
MATCH (n:KgText {domain: $domain})
WHERE n.id IS NOT NULL AND n.kg_vector IS NOT NULL AND $label IN labels(n)
RETURN n.id AS id, 2 * vector.similarity.cosine(n.kg_vector, $vector) - 1 AS score
ORDER BY score DESC, id LIMIT $k
