// The nodes with one of these lower-case names. It scans the domain, but sends little back.
// Parameters: domain, names
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE toLower(/*<name*/n.name/*>*/) IN $names
RETURN /*<id*/n.id/*>*/ AS id, /*<name*/n.name/*>*/ AS name, labels(n) AS labels
