// The nodes that each chunk is linked to.
// Parameters: domain
MATCH (c:KgText:Chunk {domain: $domain}) WHERE c.id IS NOT NULL
RETURN c.id AS id,
  [(c)-[r {kg_source: 'text'}]->(n) | [n.domain, n.id, type(r), r.weight]] AS links
