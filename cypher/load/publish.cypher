// Puts a domain's name on a staged copy.
// Parameters: domain
MATCH (n:/*<copy*/Kg_copy/*>*/)
SET n.domain = $domain
