// The chunks that share an entity with some chunks. Of a hub's, only those that are about it.
// Parameters: ids, domain, graph, most
UNWIND $ids AS origin
MATCH (:KgText {domain: $domain, id: origin})-[own:MENTIONS]->(n {domain: $graph})
WITH origin, own, n, COUNT { (n)<-[:MENTIONS]-() } AS spread
MATCH (n)<-[r:MENTIONS]-(c:KgText) WHERE c.id <> origin AND (spread <= $most OR r.weight > 1)
RETURN origin, own.weight AS own, n.id AS node, spread, c.id AS id, r.weight AS weight
