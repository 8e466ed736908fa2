// The edges that leave a set of nodes, optionally only those that end in a second set.
// Parameters: domain, id
/*<ends*//*>*/
/*<input*/MATCH (n:Kg {domain: $domain, id: $id}) WITH n, [] AS proof/*>*/
WITH n AS here/*<carried*//*>*/
MATCH (here)/*<edge*/-[r:DEPENDS_ON]->/*>*//*<node*/(n:Kg {domain: $domain})/*>*/
/*<where*//*>*/
RETURN DISTINCT r
