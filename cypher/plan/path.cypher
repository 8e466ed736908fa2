// One shortest path, the same every time: nodes are put in layers by their distance from the goal,
// and the walk takes the lowest id in each. Listing all tied paths would take exponential time.
// Parameters: domain, start, goal
MATCH /*<start_node*/(start:Kg {domain: $domain})/*>*/ WHERE /*<start_test*/start.id = $start/*>*/
MATCH /*<goal_node*/(goal:Kg {domain: $domain})/*>*/ WHERE /*<goal_test*/goal.id = $goal/*>*/
CALL (goal) {
  MATCH path = (goal)/*<edges_back*/-[:DEPENDS_ON*0..]->/*>*/(here)
  WHERE /*<confined*/all(m IN nodes(path) WHERE m:Kg AND m.domain = $domain)/*>*/
  WITH here, min(length(path)) AS distance
  WITH distance, collect(here) AS layer ORDER BY distance DESC
  RETURN collect(layer) AS layers
}
UNWIND [i IN range(1, size(layers)) WHERE start IN layers[i - 1] | layers[i..]] AS ahead
UNWIND reduce(walk = [{node: start, proof: []}], layer IN ahead | walk + COLLECT {
  WITH last(walk).node AS here
  MATCH (here)/*<edge*/<-[r:DEPENDS_ON]-/*>*/(n)
  WHERE /*<test*/n IN layer/*>*/
  WITH n, r, /*<id*/n.id/*>*/ AS id
  ORDER BY size(id), id, type(r) LIMIT 1
  RETURN {node: n, proof: [r]}
}) AS stop
RETURN stop.node AS n, stop.proof AS proof
