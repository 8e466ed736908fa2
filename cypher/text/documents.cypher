// A domain's documents, with how many chunks each has, and how many of those lack vectors.
// Parameters: domain
MATCH (d:KgText:Document {domain: $domain}) WHERE d.id IS NOT NULL
RETURN d.name AS name, d.path AS path, d.digest AS digest,
  COUNT { (d)<-[:PART_OF]-() } AS chunks,
  COUNT { (d)<-[:PART_OF]-(c) WHERE NOT (c)<-[:WINDOW_OF]-() } AS unembedded
