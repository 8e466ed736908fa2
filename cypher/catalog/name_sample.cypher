// The texts of some nodes that are to be registered, to choose the keys that name them.
// Parameters: limit
MATCH /*<node*/(n:Person)/*>*/
WITH n LIMIT $limit
RETURN [key IN keys(n) WHERE n[key] IS :: STRING | [key, left(n[key], 300)]] AS texts
