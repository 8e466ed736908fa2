// How many of these [source, type, target] edges exist.
// Parameters: edges, domain
UNWIND $edges AS edge
MATCH /*<a*/(a:Kg {domain: $domain})/*>*/ WHERE /*<is_a*/a.id = edge[0]/*>*/
MATCH /*<b*/(b:Kg {domain: $domain})/*>*/ WHERE /*<is_b*/b.id = edge[2]/*>*/
WITH a, b, edge WHERE EXISTS { (a)-[r]->(b) WHERE type(r) = edge[1] }
RETURN count(*) AS value
