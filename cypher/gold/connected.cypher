// Whether a chain of edges of one type runs from either node to the other.
// Parameters: domain, a, b
MATCH /*<a*/(a:Kg {domain: $domain})/*>*/ WHERE /*<is_a*/a.id = $a/*>*/
MATCH /*<b*/(b:Kg {domain: $domain})/*>*/ WHERE /*<is_b*/b.id = $b/*>*/
OPTIONAL MATCH there = shortestPath((a)-[:/*<type*/DEPENDS_ON/*>*/*]->(b))
OPTIONAL MATCH back = shortestPath((b)-[:/*<type*/DEPENDS_ON/*>*/*]->(a))
RETURN there IS NOT NULL OR back IS NOT NULL AS value
