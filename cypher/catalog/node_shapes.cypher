// A domain's nodes, counted by their labels and the types of their properties.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
RETURN labels(n) AS labels,
  [key IN keys(n) WHERE NOT key STARTS WITH 'kg_' | [key, valueType(n[key])]] AS properties,
  count(*) AS count
