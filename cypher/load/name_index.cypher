// The full-text index of names, shared by all domains. It is updated in the background, since
// Lucene would slow every commit.
// Parameters: none
CREATE FULLTEXT INDEX kg_names IF NOT EXISTS
FOR (n:Kg) ON EACH [n.name]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding', `fulltext.eventually_consistent`: true}}
