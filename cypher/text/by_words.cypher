// The best matches by BM25. The search is in Lucene's syntax.
// Parameters: index, search, k, domain
CALL db.index.fulltext.queryNodes($index, $search, {limit: $k}) YIELD node, score
WHERE node.domain = $domain
RETURN node.id AS id, score
ORDER BY score DESC, id
