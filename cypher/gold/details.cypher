// One node's value of a property.
// Parameters: domain, a, key
MATCH /*<a*/(a:Kg {domain: $domain})/*>*/ WHERE /*<is_a*/a.id = $a/*>*/
RETURN a[$key] AS value
