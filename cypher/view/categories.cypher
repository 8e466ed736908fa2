// The categories of a domain, in the order of their first nodes.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE n.category IS NOT NULL
WITH n, /*<id*/n.id/*>*/ AS id
WITH n.category AS category, min(n.category_name) AS name, min([size(id), id]) AS first
RETURN category, name ORDER BY first
