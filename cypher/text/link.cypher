// Replaces the links of some chunks.
// Parameters: rows, domain
UNWIND $rows AS row
MATCH (c:KgText {domain: $domain, id: row.id})
FOREACH (old IN [(c)-[r {kg_source: 'text'}]->() | r] | DELETE old)
WITH c, row
UNWIND row.links AS link
MATCH (n:Kg {domain: link[0], id: link[1]})
CREATE (c)-[:$(link[2]) {weight: link[3], kg_source: 'text'}]->(n)
