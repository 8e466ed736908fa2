// What Bloom offers for a search phrase's parameter.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WITH DISTINCT /*<value*/n.name/*>*/ AS suggestion WHERE suggestion IS NOT NULL
RETURN suggestion ORDER BY suggestion
