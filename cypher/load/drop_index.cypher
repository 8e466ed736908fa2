// Drops an index of a copy.
// Parameters: none
DROP INDEX /*<copy*/Kg_copy/*>*/ IF EXISTS
