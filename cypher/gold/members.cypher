// The nodes of a category.
// Parameters: domain, category
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL AND n.category = $category
RETURN /*<id*/n.id/*>*/ AS id
