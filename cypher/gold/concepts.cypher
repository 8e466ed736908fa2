// Every concept, with its category and whether anything comes before or after it.
// Parameters: domain
MATCH /*<node*/(n:Kg&Concept {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
RETURN /*<id*/n.id/*>*/ AS id, n.category AS category,
  COLLECT {
    MATCH (n)-[:DEPENDS_ON]->/*<other*/(m:Kg {domain: $domain})/*>*/
    RETURN DISTINCT /*<other_id*/m.id/*>*/
  } AS prerequisites,
  NOT EXISTS { (n)<-[:DEPENDS_ON]-() } AS terminal
