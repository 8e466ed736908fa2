// Changes fields of a domain's record, unless a writer has come by. The first SET takes its lock.
// Parameters: key, version, fields
MATCH (record:KgDomain {key: $key})
SET record.key = $key
WITH record WHERE record.version = $version AND NOT record.changing
SET record += $fields
RETURN record.key AS key
