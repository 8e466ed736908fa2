// The chunks of a document that have vectors.
// Parameters: domain, document
MATCH (:KgText {domain: $domain, id: $document})<-[:PART_OF]-(c) WHERE (c)<-[:WINDOW_OF]-()
RETURN c.id AS id
