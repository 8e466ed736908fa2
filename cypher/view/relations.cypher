// A node's neighbours for each type and direction of edge: how many, and the first by name.
// Parameters: domain, id, limit
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<test*/n.id = $id/*>*/
MATCH (n)-[r]-(m) WHERE /*<contained*/m:Kg AND m.domain = $domain/*>*/
WITH DISTINCT type(r) AS type, startNode(r) = n AS outgoing, m
ORDER BY /*<name*/m.name/*>*/
WITH type, outgoing, collect(/*<other_id*/m.id/*>*/) AS ids
RETURN type, outgoing, size(ids) AS total, ids[..$limit] AS ids
ORDER BY outgoing DESC, type
