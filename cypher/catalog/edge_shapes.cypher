// A domain's edges, counted by their type, their ends' labels and the types of their properties.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
MATCH (n)-[r]->/*<other*/(m:Kg {domain: $domain})/*>*/
RETURN labels(n) AS sources, type(r) AS type, labels(m) AS targets,
  [key IN keys(r) WHERE NOT key STARTS WITH 'kg_' | [key, valueType(r[key])]] AS properties,
  count(*) AS count
