// Writes communities or profiles. They are few, so their vectors are compared without an index.
// Parameters: rows, domain, label, copy
UNWIND $rows AS row
MERGE (n:KgText {domain: $domain, id: row.id})
SET n:$($label):$($copy), n += row
