// Deletes the chunks of a document, other than those kept, and their windows.
// Parameters: domain, document, kept
MATCH (:KgText {domain: $domain, id: $document})<-[:PART_OF]-(c) WHERE NOT c.id IN $kept
FOREACH (window IN [(c)<-[:WINDOW_OF]-(w) | w] | DETACH DELETE window)
DETACH DELETE c
