// The record of every domain.
// Parameters: none
MATCH (record:KgDomain)
RETURN properties(record) AS record
ORDER BY record.key
