// The copies that are to be swept.
// Parameters: none
MATCH (leftover:KgLeftover)
RETURN leftover.copy AS copy
