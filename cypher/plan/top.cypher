// The k best nodes of a set by a score, with those that tie with the last of them.
// Parameters: domain, k
/*<input*/MATCH (n:Concept {domain: $domain}) WITH n, [] AS proof/*>*/
WITH n, proof, /*<score*/COUNT { (n)<-[:DEPENDS_ON]-() }/*>*/ AS score
WHERE /*<test*/score > 0/*>*/
WITH n, proof, score ORDER BY score /*<order*/DESC/*>*/, /*<tie_break*/n.name, n.id/*>*/
WITH collect({node: n, proof: proof, score: score}) AS ranked
UNWIND [i IN range(0, size(ranked) - 1) WHERE i < $k OR ranked[i].score = ranked[$k - 1].score
  | ranked[i]] AS entry
RETURN entry.node AS n, entry.proof AS proof, entry.score AS score
