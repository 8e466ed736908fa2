// Gives a copy's label to the nodes that users added to its domain.
// Parameters: domain, copy
MATCH (n:Kg {domain: $domain}) WHERE n.id IS NOT NULL AND NOT $copy IN labels(n)
SET n:$($copy)
