// Moves the edges that users added, and those from text, from retired nodes to their successors.
// Parameters: none
MATCH (:/*<old*/Kg_copy/*>*/)-[r]-() WHERE coalesce(r.kg_source <> 'load', true)
WITH DISTINCT r
WITH r, [m IN [startNode(r), endNode(r)] |
  CASE WHEN m:/*<old*/Kg_copy/*>*/ THEN m.kg_successor ELSE elementId(m) END] AS ends
MATCH (source) WHERE elementId(source) = ends[0]
MATCH (target) WHERE elementId(target) = ends[1]
CREATE (source)-[moved:$(type(r))]->(target)
SET moved = properties(r)
DELETE r
