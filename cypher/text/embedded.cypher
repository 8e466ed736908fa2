// Those of some chunks that have vectors.
// Parameters: ids, domain
UNWIND $ids AS id
MATCH (c:KgText {domain: $domain, id: id}) WHERE (c)<-[:WINDOW_OF]-()
RETURN id
