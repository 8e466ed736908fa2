// Format 1 to 2: notes on each loaded node which of its labels and keys the load wrote.
// Parameters: domain, keys
MATCH (n:Kg {domain: $domain}) WHERE n.id IS NOT NULL AND n.kg_loaded IS NULL
CALL (n) {
  SET n.kg_name = CASE WHEN 'kg_embedding' IN keys(n) THEN n.name END
  WITH n WHERE n.kg_source = 'load'
  SET n.kg_loaded = [key IN $keys WHERE n[key] IS NOT NULL
    OR key IN [label IN labels(n) | ':' + label]]
} IN TRANSACTIONS OF 10000 ROWS
