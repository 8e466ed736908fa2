// How many edges of a type leave the nodes with a label. Neo4j keeps this count, so nothing is read.
// Parameters: none
MATCH (:/*<label*/Concept/*>*/)-[r/*<type*/:DEPENDS_ON/*>*/]->()
RETURN count(r) AS count
