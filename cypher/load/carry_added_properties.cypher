// Gives the published copy the properties that users added to loaded edges of the retired one.
// Parameters: loaded_keys, domain
MATCH (a:/*<old*/Kg_copy/*>*/)-[r]->(b)
WITH a, r, b, [key IN keys(r) WHERE key <> 'kg_source' AND NOT key IN $loaded_keys] AS added
WHERE added <> [] AND r.kg_source = 'load'
MATCH (:Kg {domain: $domain, id: a.id})-[twin]->(:Kg {domain: $domain, id: b.id})
WHERE type(twin) = type(r) AND twin.kg_source = 'load'
  AND all(key IN $loaded_keys WHERE coalesce(twin[key] = r[key], twin[key] IS NULL AND r[key] IS NULL))
FOREACH (key IN added | SET twin[key] = coalesce(twin[key], r[key]))
