// The cosine of some chunks, each by its best window.
// Parameters: ids, domain, vector
UNWIND $ids AS id
MATCH (:KgText {domain: $domain, id: id})<-[:WINDOW_OF]-(w)
RETURN id, 2 * max(vector.similarity.cosine(w.kg_embedding, $vector)) - 1 AS score
