// A node and its neighbours, to be drawn.
// Parameters: domain, name
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<test*/n.name = $name/*>*/
OPTIONAL MATCH (n)/*<edge*/-[r:DEPENDS_ON]->/*>*//*<other*/(m:Kg {domain: $domain})/*>*/
RETURN n, r, m LIMIT 1000
