// Deletes a copy's edges in batches. They go first, since one hub's edges could outgrow the heap.
// Parameters: none
MATCH (:/*<copy*/Kg_copy/*>*/)-[r]->()
CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS
