// Format 1 to 2: notes on each loaded edge which of its keys the load wrote.
// Parameters: domain, keys
MATCH (n:Kg {domain: $domain})-[r {kg_source: 'load'}]->() WHERE n.id IS NOT NULL
WITH r, [key IN $keys WHERE r[key] IS NOT NULL] AS loaded
WHERE loaded <> [] AND r.kg_loaded IS NULL
CALL (r, loaded) { SET r.kg_loaded = loaded } IN TRANSACTIONS OF 10000 ROWS
