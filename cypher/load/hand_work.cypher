// What users added to these loaded nodes: properties, labels and edges.
// Parameters: elements
UNWIND $elements AS element
MATCH (n) WHERE elementId(n) = element
WITH n, COUNT { (n)-[r]-() WHERE r.kg_source IS NULL } AS edges,
  [key IN keys(n) WHERE NOT (key IN n.kg_loaded + ['id', 'name', 'domain'] OR key STARTS WITH 'kg_')]
  + [label IN labels(n) WHERE NOT (':' + label IN n.kg_loaded OR label =~ 'Kg(_.*)?') | ':' + label]
  AS added
WHERE edges > 0 OR added <> []
RETURN n.name AS name, added, edges
