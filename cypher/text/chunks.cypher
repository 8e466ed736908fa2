// Every chunk of a domain, with the ids of the domain's nodes that it mentions.
// Parameters: domain
MATCH (c:KgText:Chunk {domain: $domain}) WHERE c.id IS NOT NULL
RETURN c {.id, .source, .position, .text, .heading, .page, .term,
  is_aside: coalesce(c.is_aside, false),
  mentions: [(c)-[:MENTIONS]->(n {domain: $domain}) | n.id]} AS chunk
