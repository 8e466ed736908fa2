// Some nodes of a domain with their properties, less the vector.
// Parameters: domain, ids
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IN $ids
RETURN /*<id*/n.id/*>*/ AS id, n {.*, kg_embedding: null} AS properties
