// Takes a domain's name off its text, which hides it until it is swept.
// Parameters: domain
MATCH (n:KgText {domain: $domain}) WHERE n.id IS NOT NULL
REMOVE n.domain
