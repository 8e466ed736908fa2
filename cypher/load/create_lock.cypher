// The node that writers lock.
// Parameters: none
MERGE (:KgLock {name: 'writer'})
