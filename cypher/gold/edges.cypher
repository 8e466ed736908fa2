// The edges of a node that pass a test.
// Parameters: domain, a, type, limit
MATCH /*<a*/(a:Kg {domain: $domain})/*>*/ WHERE /*<is_a*/a.id = $a/*>*/
MATCH (a)/*<link*/-[r]-(n:Kg {domain: $domain})/*>*/
WHERE /*<test*/type(r) <> $type/*>*/
WITH startNode(r) AS source, type(r) AS type, endNode(r) AS target
RETURN DISTINCT /*<source_id*/source.id/*>*/ AS source, type, /*<target_id*/target.id/*>*/ AS target
LIMIT $limit
