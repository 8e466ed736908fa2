// Gives the published copy the edges that users added to the retired one, and those from text.
// Parameters: domain
MATCH (:/*<old*/Kg_copy/*>*/)-[r]-() WHERE coalesce(r.kg_source <> 'load', true)
WITH DISTINCT r
WITH r, [m IN [startNode(r), endNode(r)] | CASE
  WHEN m:/*<old*/Kg_copy/*>*/ THEN head(COLLECT { MATCH (n:Kg {domain: $domain, id: m.id}) RETURN n })
  ELSE m END] AS ends
WITH r, ends[0] AS source, ends[1] AS target
WHERE source IS NOT NULL AND target IS NOT NULL
CREATE (source)-[carried:$(type(r))]->(target)
SET carried = properties(r)
