// The nodes one edge away, perhaps only those that pass a test of a property.
// Parameters: domain, a
MATCH /*<a*/(a:Kg {domain: $domain})/*>*/ WHERE /*<is_a*/a.id = $a/*>*/
MATCH (a)/*<link*/-[r:ACTED_IN]->(n:Kg&Movie {domain: $domain})/*>*/
/*<where*//*>*/
RETURN DISTINCT /*<id*/n.id/*>*/ AS id
