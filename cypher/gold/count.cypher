// How many distinct nodes or edges a pattern matches.
// Parameters: domain, a
MATCH /*<a*/(a:Kg {domain: $domain})/*>*/ WHERE /*<is_a*/a.id = $a/*>*/
MATCH (a)/*<link*/-[r:ACTED_IN]->(n:Kg&Movie {domain: $domain})/*>*/
RETURN count(DISTINCT /*<counted*/n/*>*/) AS value
