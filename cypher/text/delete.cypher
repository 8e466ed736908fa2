// Deletes documents, communities or profiles.
// Parameters: ids, domain
UNWIND $ids AS id
MATCH (n:KgText {domain: $domain, id: id})
DETACH DELETE n
