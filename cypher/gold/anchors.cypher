// The nodes of a label that have a given kind of edge.
// Parameters: domain
MATCH /*<a*/(a:Kg&Person {domain: $domain})/*>*/
WHERE /*<a_id*/a.id/*>*/ IS NOT NULL
  AND EXISTS { (a)/*<link*/-[r:ACTED_IN]->(n:Kg&Movie {domain: $domain})/*>*/ }
RETURN /*<a_id*/a.id/*>*/ AS id
