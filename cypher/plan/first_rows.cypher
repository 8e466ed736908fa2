// The first k rows of a sorted table, with those that tie with the last of them.
// Parameters: domain, k
/*<input*/MATCH (n:Concept {domain: $domain}) WITH n, [n.category] AS rank ORDER BY rank/*>*/
WITH collect({cells: /*<cells*/[n]/*>*/, rank: /*<rank*/rank/*>*/}) AS ranked
UNWIND [i IN range(0, size(ranked) - 1) WHERE i < /*<k*/$k/*>*/ OR ranked[i].rank = ranked[/*<k*/$k/*>*/ - 1].rank
  | ranked[i].cells] AS cells
RETURN /*<columns*/cells[0] AS n/*>*/
