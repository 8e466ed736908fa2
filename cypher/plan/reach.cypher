// Many edges on from a set of nodes. Returning only DISTINCT ends lets Neo4j visit each node once,
// where listing paths would take exponential time. The last edge is matched apart, as the proof.
// Parameters: domain, id
/*<input*/MATCH (n:Kg {domain: $domain, id: $id}) WITH n, [] AS proof/*>*/
WITH n AS start, proof
CALL (start) {
  MATCH path = (start)/*<edges*/-[:DEPENDS_ON*0..]->/*>*/(here)
  WHERE /*<confined*/all(m IN nodes(path) WHERE m:Kg AND m.domain = $domain)/*>*/
  RETURN DISTINCT here
}
MATCH (here)/*<edge*/-[r:DEPENDS_ON]->/*>*//*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<test*/n <> start/*>*/
RETURN n, min(proof) + collect(DISTINCT r) AS proof
