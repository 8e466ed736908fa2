// The record of one domain. Its key is its name in lower case.
// Parameters: key
MATCH (record:KgDomain {key: $key})
RETURN properties(record) AS record
