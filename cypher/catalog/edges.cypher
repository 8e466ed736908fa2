// The edges of a domain, in pages, with an item for each source and type.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
WITH collect(n) AS nodes
UNWIND range(0, size(nodes) - 1, 50) AS first
CALL (nodes, first) {
  UNWIND nodes[first..first + 50] AS n
  MATCH (n)-[r]->/*<other*/(m:Kg {domain: $domain})/*>*/
  WITH n, type(r) AS type, collect(/*<other_id*/m.id/*>*/) AS targets,
    collect(properties(r)) AS properties
  RETURN collect([/*<id*/n.id/*>*/, type, targets, properties]) AS page
}
RETURN page
