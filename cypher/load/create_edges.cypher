// New edges, in one row for each source and type. A row's properties are empty, or one map a
// target.
// Parameters: rows
UNWIND $rows AS row
MATCH (source) WHERE elementId(source) = row.source
UNWIND range(0, size(row.targets) - 1) AS i
MATCH (target) WHERE elementId(target) = row.targets[i]
CREATE (source)-[r:$(row.type) {kg_source: 'load'}]->(target)
SET r += coalesce(row.properties[i], {})
