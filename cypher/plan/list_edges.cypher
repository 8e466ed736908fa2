// The result of a plan that selects edges.
// Parameters: domain, limit
/*<input*/MATCH (:Concept {domain: $domain})-[r]->() WITH r/*>*/
WITH r, type(r) AS type, startNode(r) AS source, endNode(r) AS target
ORDER BY /*<order*/source.name, type, target.name/*>*/ LIMIT $limit
RETURN type, [m IN [source, target] | /*<end*/m {.id, .name, labels: labels(m)}/*>*/] AS ends/*<details*//*>*/
