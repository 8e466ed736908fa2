// The names at the ends of one edge, for a saved script to show. It takes a late node, as courses
// number their deepest concepts last.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE EXISTS { (n)/*<edge*/-[r:DEPENDS_ON]->/*>*//*<other*/(m:Kg {domain: $domain})/*>*/ }
WITH n, /*<id*/n.id/*>*/ AS id ORDER BY size(id) DESC, id DESC LIMIT 1
MATCH (n)/*<edge*/-[r:DEPENDS_ON]->/*>*//*<other*/(m:Kg {domain: $domain})/*>*/
RETURN /*<name*/n.name/*>*/ AS source, /*<other_name*/m.name/*>*/ AS target
ORDER BY target LIMIT 1
