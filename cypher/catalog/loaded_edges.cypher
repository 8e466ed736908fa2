// The edges that a load wrote, in pages, with an item for each source and type: the targets of the
// edges that have no properties, then the element id, target and properties of each other edge.
// Parameters: domain
MATCH (n:Kg {domain: $domain}) WHERE n.id IS NOT NULL
WITH collect(n) AS nodes
UNWIND range(0, size(nodes) - 1, 50) AS first
CALL (nodes, first) {
  UNWIND nodes[first..first + 50] AS n
  MATCH (n)-[r {kg_source: 'load'}]->(m:Kg {domain: $domain})
  WITH n, r, m, size(keys(r)) = 1 AS is_bare
  WITH n, type(r) AS type, collect(CASE WHEN is_bare THEN m.id END) AS bare,
    collect(CASE WHEN NOT is_bare THEN [elementId(r), m.id, properties(r)] END) AS others
  RETURN collect([n.id, type, bare, others]) AS page
}
RETURN page
