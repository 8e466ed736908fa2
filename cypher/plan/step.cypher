// One edge on from a set of nodes. Each node reached keeps one way there as its proof.
// Parameters: domain, id
/*<input*/MATCH (n:Kg {domain: $domain, id: $id}) WITH n, [] AS proof/*>*/
WITH n AS here, proof
MATCH (here)/*<edge*/-[r:DEPENDS_ON]->/*>*//*<node*/(n:Kg {domain: $domain})/*>*/
/*<where*//*>*/
RETURN n, min(proof + r) AS proof
