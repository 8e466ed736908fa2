// The nodes that were added or renamed since a domain's names were embedded.
// Parameters: domain
MATCH (n:Kg {domain: $domain})
WHERE n.id IS NOT NULL AND (n.kg_name <> n.name OR NOT 'kg_embedding' IN keys(n))
RETURN n.id AS id
