// New nodes. The domain is null while a copy is being staged.
// Parameters: rows, copy, domain
UNWIND $rows AS row
CREATE (n:Kg:$($copy):$(row.labels))
SET n = row.properties, n.domain = $domain, n.kg_source = 'load'
RETURN n.id AS id, elementId(n) AS element
