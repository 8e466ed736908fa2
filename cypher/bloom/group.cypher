// The nodes that pass a test, with the edges among them.
// Parameters: domain, category
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<test*/n.category = $category/*>*/
WITH n LIMIT 1000
WITH collect(n) AS members
UNWIND members AS n
OPTIONAL MATCH (n)-[r]->(m) WHERE m IN members
RETURN n, r, m LIMIT 5000
