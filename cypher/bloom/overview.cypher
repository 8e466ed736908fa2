// A first look at a domain, small enough for Browser to draw at once.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
OPTIONAL MATCH (n)-[r]->/*<other*/(m:Kg {domain: $domain})/*>*/
RETURN n, r, m LIMIT 50
