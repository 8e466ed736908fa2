// The values of those text properties that have only a few, so that a question can filter by them.
// Parameters: domain, keys, longest, most
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
UNWIND [key IN $keys WHERE n[key] IS :: STRING NOT NULL] AS key
WITH key, n[key] AS value WHERE size(value) <= $longest
WITH key, collect(DISTINCT value) AS values
WHERE size(values) <= $most
RETURN key, values
