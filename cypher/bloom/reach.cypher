// All that a node leads to, with the edges among them. DISTINCT lets Neo4j visit each node once.
// Parameters: domain, name
MATCH /*<node*/(start:Kg {domain: $domain})/*>*/
WHERE /*<test*/start.name = $name/*>*/
MATCH (start)/*<edges*/-[:DEPENDS_ON*0..]->/*>*//*<reached*/(n:Kg {domain: $domain})/*>*/
WITH DISTINCT n
OPTIONAL MATCH (n)/*<edge*/-[r:DEPENDS_ON]->/*>*//*<other*/(m:Kg {domain: $domain})/*>*/
RETURN n, r, m
