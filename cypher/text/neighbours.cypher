// The nodes one edge away from some nodes.
// Parameters: ids, domain, most
UNWIND $ids AS node
MATCH (:Kg {domain: $domain, id: node})--(m:Kg {domain: $domain})
WITH node, collect(DISTINCT m.id) AS neighbours WHERE size(neighbours) <= $most
RETURN node, neighbours
