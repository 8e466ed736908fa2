// Moves the properties that users added to loaded edges of a retired copy onto their twins. Among
// parallel edges, the twin is the one whose kg_origin names the old edge.
// Parameters: none
MATCH (a:/*<old*/Kg_copy/*>*/)-[r {kg_source: 'load'}]->(b)
WITH a, r, b,
  [key IN keys(r) WHERE NOT (key IN coalesce(r.kg_loaded, []) OR key STARTS WITH 'kg_')] AS keys
WHERE keys <> []
MATCH (source) WHERE elementId(source) = a.kg_successor
MATCH (source)-[twin {kg_source: 'load'}]->(target)
WHERE elementId(target) = b.kg_successor AND type(twin) = type(r)
  AND coalesce(twin.kg_origin = elementId(r), true)
FOREACH (key IN [key IN keys WHERE NOT key IN coalesce(twin.kg_loaded, [])] | SET twin[key] = r[key])
FOREACH (key IN keys | SET r[key] = null)
