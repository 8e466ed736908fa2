// Moves the nodes that users added from a retired copy to the published one.
// Parameters: old, copy, domain
MATCH (n:/*<old*/Kg_copy/*>*/) WHERE n.kg_source IS NULL AND n.kg_successor IS NULL
REMOVE n:$($old)
SET n:$($copy), n.domain = $domain
