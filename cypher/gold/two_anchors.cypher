// The neighbours of one node that are, or are not, neighbours of another.
// Parameters: domain, a, b
MATCH /*<a*/(a:Kg {domain: $domain})/*>*/ WHERE /*<is_a*/a.id = $a/*>*/
MATCH /*<b*/(b:Kg {domain: $domain})/*>*/ WHERE /*<is_b*/b.id = $b/*>*/
MATCH (a)/*<link*/-[r:ACTED_IN]->(n:Kg&Movie {domain: $domain})/*>*/
WHERE /*<not*/NOT /*>*/EXISTS { (b)/*<second_edge*/-[:DIRECTED]->/*>*/(n) }
RETURN DISTINCT /*<id*/n.id/*>*/ AS id
