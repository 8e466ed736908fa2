// A new, small domain and its record, in one statement. An edge is [source, type, target,
// properties], and names its ends by their places among the nodes.
// Parameters: nodes, edges, record
CALL () {
  UNWIND $nodes AS row
  CREATE (n:Kg:$($record.copy):$(row.labels) {domain: $record.name, kg_source: 'load'})
  SET n += row.properties
  RETURN collect(n) AS nodes
}
CALL (nodes) {
  UNWIND $edges AS edge
  WITH edge, nodes[edge[0]] AS source, nodes[edge[2]] AS target
  CREATE (source)-[r:$(edge[1]) {kg_source: 'load'}]->(target)
  SET r += edge[3]
}
CREATE (record:KgDomain)
SET record = $record
