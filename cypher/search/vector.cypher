// The nearest names by meaning. The index is approximate, so it is asked for more than are kept.
// Parameters: index, candidates, vector, domain, outdated, k
CALL db.index.vector.queryNodes($index, $candidates, $vector) YIELD node, score
WITH node, score WHERE node.domain = $domain AND NOT node.id IN $outdated
WITH node, score LIMIT $k
RETURN node.id AS id, score
ORDER BY score DESC, id
