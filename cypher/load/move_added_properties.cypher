// Moves the properties and labels that users added to retired nodes onto their successors. Where
// the source now has a value, it stays. The first SET waits for anyone who is writing to the node.
// Parameters: none
MATCH (old:/*<old*/Kg_copy/*>*/) WHERE old.kg_successor IS NOT NULL
SET old.kg_successor = old.kg_successor
WITH old, coalesce(old.kg_loaded, []) + ['id', 'name', 'domain'] AS loaded
WITH old, [key IN keys(old) WHERE NOT (key IN loaded OR key STARTS WITH 'kg_')] AS keys,
  [label IN labels(old) WHERE NOT (':' + label IN loaded OR label =~ 'Kg(_.*)?')] AS labels
WHERE keys <> [] OR labels <> []
MATCH (n) WHERE elementId(n) = old.kg_successor
FOREACH (key IN [key IN keys WHERE NOT key IN n.kg_loaded] | SET n[key] = old[key])
FOREACH (key IN keys | SET old[key] = null)
SET n:$(labels)
REMOVE old:$(labels)
