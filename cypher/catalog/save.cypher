// Writes a domain's record.
// Parameters: fields
MERGE (record:KgDomain {key: $fields.key})
SET record = $fields
