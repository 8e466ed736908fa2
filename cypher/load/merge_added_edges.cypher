// Folds each edge that a user added by hand into its twin, once the source has that edge too.
// Parameters: domain
MATCH (a:Kg {domain: $domain})-[added]->(b) WHERE a.id IS NOT NULL AND added.kg_source IS NULL
MATCH (a)-[loaded]->(b)
WHERE type(loaded) = type(added) AND loaded.kg_source = 'load'
  AND all(key IN keys(added) WHERE coalesce(loaded[key] = added[key], true))
WITH added, head(collect(loaded)) AS loaded
SET loaded += properties(added)
DELETE added
