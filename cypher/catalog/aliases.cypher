// The other names that a domain's nodes go by.
// Parameters: domain, keys
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
UNWIND [key IN $keys WHERE n[key] IS NOT NULL] AS key
RETURN /*<id*/n.id/*>*/ AS id, n[key] AS value
