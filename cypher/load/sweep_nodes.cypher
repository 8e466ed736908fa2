// Deletes a copy's nodes in batches.
// Parameters: none
MATCH (n:/*<copy*/Kg_copy/*>*/)
CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 5000 ROWS
