// A quick measure of a domain, from node degrees, to tell whether it has changed.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
RETURN count(n) AS nodes, sum(COUNT { (n)-->() }) AS edges
