// Some chunks, with the nodes that they mention.
// Parameters: ids, domain, graph
UNWIND $ids AS id
MATCH (c:KgText:Chunk {domain: $domain, id: id})
RETURN c {.id, .source, .position, .text, .heading, .page, .term,
  is_aside: coalesce(c.is_aside, false),
  mentions: [(c)-[:MENTIONS]->(n {domain: $graph}) | n.id]} AS chunk
