// A uniqueness constraint. The one on (domain, id) is also the index that finds a plan's anchors.
// Parameters: none
CREATE CONSTRAINT /*<name*/kg_node_identity/*>*/ IF NOT EXISTS
FOR (n:/*<label*/Kg/*>*/) REQUIRE /*<keys*/(n.domain, n.id)/*>*/ IS UNIQUE
