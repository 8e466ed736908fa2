// Deletes the chunks of some documents, other than those kept, and their windows.
// Parameters: rows, domain
UNWIND $rows AS row
MATCH (:KgText {domain: $domain, id: row.id})<-[:PART_OF]-(c) WHERE NOT c.id IN row.kept
FOREACH (window IN [(c)<-[:WINDOW_OF]-(w) | w] | DETACH DELETE window)
DETACH DELETE c
