// Deletes a domain's record.
// Parameters: key
MATCH (record:KgDomain {key: $key})
DELETE record
