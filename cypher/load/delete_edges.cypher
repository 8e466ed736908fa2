// Deletes the loaded edges of one type from a source to some targets, if they have no properties.
// Parameters: rows
UNWIND $rows AS row
MATCH (source)-[r]->(target)
WHERE elementId(source) = row.source AND type(r) = row.type AND r.kg_source = 'load'
  AND elementId(target) IN row.targets AND size(keys(r)) = 1
DELETE r
