// Clears the mark that a killed writer left on a domain, which makes its readers take turns.
// Parameters: version
MATCH (record:KgDomain {changing: true})
SET record.changing = false, record.version = $version
