// The chunks nearest in meaning, each scored by its best window.
// Parameters: index, windows, vector, domain, k
CALL db.index.vector.queryNodes($index, $windows, $vector) YIELD node, score
MATCH (node)-[:WINDOW_OF]->(c {domain: $domain})
RETURN c.id AS id, 2 * max(score) - 1 AS score
ORDER BY score DESC, id LIMIT $k
