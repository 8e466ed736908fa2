// The version of a domain, which moves with every change.
// Parameters: key
MATCH (record:KgDomain {key: $key})
RETURN record.version AS version
