// The full-text index of names, shared by all domains.
// Parameters: none
CREATE FULLTEXT INDEX kg_names IF NOT EXISTS
FOR (n:Kg) ON EACH [n.name]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}}
