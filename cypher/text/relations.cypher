// The extracted edges of some entities: first those among them, then the strongest.
// Parameters: ids, domain, k
UNWIND $ids AS id
MATCH (:Kg {domain: $domain, id: id})-[r]-(:Kg {domain: $domain}) WHERE r.extracted
WITH r, count(*) AS ends
RETURN startNode(r).id AS source, type(r) AS type, endNode(r).id AS target,
  r.description AS description, coalesce(r.chunks, []) AS chunks
ORDER BY ends DESC, r.weight DESC, source, target, type LIMIT $k
