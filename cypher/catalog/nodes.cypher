// Every node of a domain with its properties, less the vector.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
RETURN /*<id*/n.id/*>*/ AS id, /*<name*/n.name/*>*/ AS name, labels(n) AS labels,
  n {.*, kg_embedding: null} AS properties, n.kg_embedding IS NOT NULL AS embedded,
  elementId(n) AS element
