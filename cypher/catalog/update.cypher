// Changes fields of a domain's record, which also locks it until the transaction ends.
// Parameters: key, fields
MATCH (record:KgDomain {key: $key})
SET record += $fields
