// The communities of a domain, or the profiles of its entities.
// Parameters: domain, label
MATCH (n:KgText {domain: $domain}) WHERE n.id IS NOT NULL AND $label IN labels(n)
RETURN n {.*, kg_vector: null} AS note
