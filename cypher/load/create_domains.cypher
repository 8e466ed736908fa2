// New, small domains with their records, each all or nothing. An edge is [source, type, target,
// properties], and names its ends by their places among its domain's nodes. A vector is [place,
// values]. A copy that was marked as a leftover while its index was made is now a domain's.
// Parameters: domains
UNWIND $domains AS domain
CALL (domain) {
  WITH domain, domain.record AS fields
  CALL (domain, fields) {
    UNWIND domain.nodes AS row
    CREATE (n:Kg:$(fields.copy):$(row.labels) {domain: fields.name, kg_source: 'load'})
    SET n += row.properties
    RETURN collect(n) AS nodes
  }
  CALL (domain, nodes) {
    UNWIND domain.edges AS edge
    WITH edge, nodes[edge[0]] AS source, nodes[edge[2]] AS target
    CREATE (source)-[r:$(edge[1]) {kg_source: 'load'}]->(target)
    SET r += edge[3]
  }
  CALL (domain, nodes) {
    UNWIND domain.vectors AS vector
    WITH nodes[vector[0]] AS n, vector[1] AS values
    SET n.kg_name = n.name
    WITH n, values
    CALL db.create.setNodeVectorProperty(n, 'kg_embedding', values)
  }
  CALL (fields) {
    MATCH (leftover:KgLeftover {copy: fields.copy})
    DELETE leftover
  }
  CREATE (record:KgDomain)
  SET record = fields
} IN CONCURRENT TRANSACTIONS OF 4 ROWS
