// Waits for other writers, then keeps them out until this transaction ends or its client dies.
// Parameters: none
MATCH (lock:KgLock {name: 'writer'})
SET lock.held = true
