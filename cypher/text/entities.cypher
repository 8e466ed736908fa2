// Some extracted entities, with the chunks that they came from.
// Parameters: ids, domain
UNWIND $ids AS id
MATCH (n:Kg {domain: $domain, id: id}) WHERE n.extracted
RETURN id, n.description AS description, coalesce(n.chunks, []) AS chunks
