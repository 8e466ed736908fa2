// All the shortest chains of dependents from one concept to another.
// Parameters: domain, a, b, limit
MATCH /*<a*/(a:Kg {domain: $domain})/*>*/ WHERE /*<is_a*/a.id = $a/*>*/
MATCH /*<b*/(b:Kg {domain: $domain})/*>*/ WHERE /*<is_b*/b.id = $b/*>*/
MATCH path = allShortestPaths((a)<-[:DEPENDS_ON*..5]-(b))
RETURN [n IN nodes(path) | /*<id*/n.id/*>*/] AS ids
LIMIT $limit
