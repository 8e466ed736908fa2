// The chunks that mention or define some nodes.
// Parameters: ids, domain
UNWIND $ids AS node
MATCH (:Kg {domain: $domain, id: node})<-[r:MENTIONS]-(c:KgText)
RETURN node, c.id AS id, r.weight AS weight,
  EXISTS { (c)-[:DEFINES]->({domain: $domain, id: node}) } AS defines
