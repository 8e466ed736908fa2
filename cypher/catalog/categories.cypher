// The categories of a domain, with their names and sizes.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL AND n.category IS NOT NULL
RETURN n.category AS category, min(n.category_name) AS name, count(*) AS nodes
ORDER BY category
