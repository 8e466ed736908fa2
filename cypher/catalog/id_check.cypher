// Whether a property can serve as the id of the nodes to be registered.
// Parameters: key
MATCH /*<node*/(n:Person)/*>*/
RETURN count(n) AS nodes, count(n[$key]) AS with_key,
  count(DISTINCT toStringOrNull(n[$key])) AS distinct_values
