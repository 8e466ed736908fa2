// A shortest path between two nodes.
// Parameters: domain, start, goal
MATCH /*<start*/(start:Kg {domain: $domain})/*>*/ WHERE /*<start_name*/start.name/*>*/ = $start
MATCH /*<goal*/(goal:Kg {domain: $domain})/*>*/ WHERE /*<goal_name*/goal.name/*>*/ = $goal
MATCH path = shortestPath((start)/*<edges*/<-[:DEPENDS_ON*0..]-/*>*/(goal))
WHERE all(m IN nodes(path) WHERE /*<confined*/m:Kg AND m.domain = $domain/*>*/)
RETURN path
