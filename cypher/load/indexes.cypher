// The indexes that are ready, among those named.
// Parameters: names
SHOW INDEXES YIELD name, state
WHERE name IN $names AND state = 'ONLINE'
RETURN name
