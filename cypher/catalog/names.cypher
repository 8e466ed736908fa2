// Every node of a domain, for linking names in questions.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
RETURN /*<id*/n.id/*>*/ AS id, /*<name*/n.name/*>*/ AS name, labels(n) AS labels
