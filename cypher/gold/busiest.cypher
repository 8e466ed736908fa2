// The nodes of a label that have the most neighbours of a kind.
// Parameters: domain
MATCH /*<a*/(a:Kg&Person {domain: $domain})/*>*/ WHERE /*<a_id*/a.id/*>*/ IS NOT NULL
MATCH (a)/*<link*/-[r:ACTED_IN]->(n:Kg&Movie {domain: $domain})/*>*/
WITH a, count(DISTINCT n) AS neighbours
WITH neighbours, collect(/*<a_id*/a.id/*>*/) AS ids ORDER BY neighbours DESC LIMIT 1
UNWIND ids AS id
RETURN id
