// Some chunks, with the nodes that they mention.
// Parameters: ids, domain, graph
UNWIND $ids AS id
MATCH (c:KgText:Chunk {domain: $domain, id: id})
RETURN c {.id, .source, .position, .text, .heading, .page, .term,
  mentions: [(c)-[:MENTIONS]->(n {domain: $graph}) | n.id]} AS chunk
