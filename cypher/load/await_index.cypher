// Waits until an index can be queried.
// Parameters: name
CALL db.awaitIndex($name, 600)
