// The nodes that a plan starts from. Every part that yields nodes returns them as `n`, each with
// the edges that led to it as `proof`.
// Parameters: domain, id
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<test*/n.id = $id/*>*/
RETURN n, [] AS proof
