// The full-text index of one domain's text. A shared one would weigh words by other domains'
// texts.
// Parameters: none
CREATE FULLTEXT INDEX /*<index*/Kg_copy_words/*>*/ IF NOT EXISTS
FOR (n:/*<copy*/Kg_copy/*>*/) ON EACH [n.text, n.heading, n.report, n.profile]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}
