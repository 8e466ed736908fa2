// How many edges point to each node.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
RETURN /*<id*/n.id/*>*/ AS id, COUNT { (n)<--() } AS degree
