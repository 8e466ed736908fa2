// Forgets a copy that has been published or swept.
// Parameters: copy
MATCH (leftover:KgLeftover {copy: $copy})
DELETE leftover
