// The path with the lowest sum of a property, by Bellman-Ford. Each round extends the ways that the
// last one improved, unless they cost as much as the best way to the goal. A way is a list of its
// last node, its cost, its length and its stops, so sorting puts the best way to each node first:
// the cheapest, then the shortest, then by the lowest ids. Nothing can aggregate inside reduce().
// Parameters: domain, start, goal
MATCH /*<start_node*/(start:Kg {domain: $domain})/*>*/ WHERE /*<start_test*/start.id = $start/*>*/
MATCH /*<goal_node*/(goal:Kg {domain: $domain})/*>*/ WHERE /*<goal_test*/goal.id = $goal/*>*/
WITH goal, [[start, 0, 0, [[0, '', start, [], 0]]]] AS first, COUNT {
  MATCH /*<every_node*/(m:Kg {domain: $domain})/*>*/ WHERE /*<every_id*/m.id/*>*/ IS NOT NULL
} AS rounds
WITH goal, reduce(search = {best: first, improved: first}, round IN range(1, rounds) |
  CASE WHEN search.improved = [] THEN search ELSE COLLECT {
    WITH coalesce([known IN search.best WHERE known[0] = goal][0][1], Infinity) AS bound
    WITH COLLECT {
      UNWIND search.best + COLLECT {
        UNWIND search.improved AS known
        WITH known[0] AS here, known[1] AS spent, known[3] AS stops WHERE spent < bound
        MATCH (here)/*<edge*/-[r:route]->/*>*//*<node*/(n:Kg {domain: $domain})/*>*/
        WHERE /*<test*/r.dist >= 0/*>*/
        WITH n, r, stops, spent + /*<cost*/r.dist/*>*/ AS cost WHERE cost < bound
        WITH n, r, stops, cost, /*<id*/n.id/*>*/ AS id
        RETURN [n, cost, round, stops + [[size(id), id, n, [r], cost]]]
      } AS way
      RETURN way ORDER BY way
    } AS ways
    WITH [i IN range(0, size(ways) - 1) WHERE i = 0 OR ways[i][0] <> ways[i - 1][0] | ways[i]] AS best
    RETURN {best: best, improved: [known IN best WHERE known[2] = round]}
  }[0] END) AS search
UNWIND [known IN search.best WHERE known[0] = goal][0][3] AS stop
RETURN stop[2] AS n, stop[3] AS proof, stop[4] AS score
