// The result of a plan that selects nodes.
// Parameters: domain, limit
/*<input*/MATCH (n:Concept {domain: $domain}) WITH n, [] AS proof/*>*/
/*<order*/ORDER BY n.name, n.id LIMIT $limit/*>*/
RETURN /*<node*/n {.id, .name, labels: labels(n)}/*>*/ AS node/*<details*//*>*/,
  [r IN proof | {type: type(r), ends: [m IN [startNode(r), endNode(r)]
    | /*<end*/m {.id, .name, labels: labels(m)}/*>*/]}] AS edges
