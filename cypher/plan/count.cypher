// How many nodes or edges a plan selects.
// Parameters: domain
/*<input*/MATCH (n:Concept {domain: $domain}) WITH n/*>*/
RETURN count(*) AS total
