// Takes a domain's name off its nodes, which hides them. Nodes added by hand get the copy's label,
// so that they are swept with it.
// Parameters: domain, copy
MATCH (n:Kg {domain: $domain}) WHERE n.id IS NOT NULL
SET n:$($copy)
REMOVE n.domain
