// The edges that join some nodes of a domain to each other.
// Parameters: domain, ids, limit
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IN $ids
WITH collect(n) AS nodes
UNWIND nodes AS n
MATCH (n)-[r]->(m) WHERE m IN nodes
RETURN DISTINCT /*<id*/n.id/*>*/ AS source, type(r) AS type, /*<other_id*/m.id/*>*/ AS target
ORDER BY source, type, target LIMIT $limit
