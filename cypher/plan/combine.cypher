// Intersection, union or difference of two sets, by grouping: linear in their sizes.
// Parameters: domain, id
CALL () {
  /*<first*/MATCH (n:Concept {domain: $domain}) WITH n, [] AS proof/*>*/
  RETURN n, proof, 'first' AS side
  UNION ALL
  /*<second*/MATCH (n:Kg {domain: $domain, id: $id}) WITH n, [] AS proof/*>*/
  RETURN n, proof, 'second' AS side
}
WITH n, collect(side) AS sides, collect(proof) AS proofs
/*<where*/WHERE size(sides) = 2/*>*/
RETURN n, proofs[0] + coalesce(proofs[1], []) AS proof
