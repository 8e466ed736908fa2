// The nearest names by their words. The search is in Lucene's syntax.
// Parameters: search, domain, outdated, k
CALL db.index.fulltext.queryNodes('kg_names', $search) YIELD node, score
WHERE node.domain = $domain AND NOT node.id IN $outdated
RETURN node.id AS id, score / (1 + score) AS score
ORDER BY score DESC, id LIMIT $k
