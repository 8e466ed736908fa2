// The concepts that are two to five steps beyond one.
// Parameters: domain, a
MATCH /*<a*/(a:Kg {domain: $domain})/*>*/ WHERE /*<is_a*/a.id = $a/*>*/
MATCH path = (a)<-[:DEPENDS_ON*1..5]-(n)
WITH a, n, min(length(path)) AS steps
WHERE steps >= 2 AND n <> a
RETURN /*<id*/n.id/*>*/ AS id
