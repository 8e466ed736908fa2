// Waits until the full-text index of names has what was committed.
// Parameters: none
CALL db.index.fulltext.awaitEventuallyConsistentIndexRefresh()
