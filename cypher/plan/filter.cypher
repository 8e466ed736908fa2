// The nodes of a set that pass a test.
// Parameters: domain, value
/*<input*/MATCH (n:Concept {domain: $domain}) WITH n, [] AS proof/*>*/
WHERE /*<test*/n.category = $value/*>*/
RETURN n, proof
