// The nodes at the end of a chain of edges, other than its start.
// Parameters: domain, a, limit
MATCH /*<a*/(a:Kg {domain: $domain})/*>*/ WHERE /*<is_a*/a.id = $a/*>*/
WITH a, a AS m
/*<earlier_hops*/MATCH (m)-[r:ACTED_IN]->(n:Kg&Movie {domain: $domain}) WITH DISTINCT a, n AS m/*>*/
MATCH (m)/*<link*/<-[r:DIRECTED]-(n:Kg&Person {domain: $domain})/*>*/
WHERE n <> a
RETURN DISTINCT /*<id*/n.id/*>*/ AS id
LIMIT $limit
