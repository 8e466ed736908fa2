// The edges of a domain, in one row for each source and type: rows cost the driver more than
// lists.
// Parameters: domain, only_loaded, with_properties
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
CALL (n) {
  MATCH (n)-[r]->/*<other*/(m:Kg {domain: $domain})/*>*/
  WHERE NOT $only_loaded OR r.kg_source = 'load'
  RETURN type(r) AS type, collect(/*<other_id*/m.id/*>*/) AS targets,
    collect(CASE WHEN $with_properties THEN properties(r) END) AS properties
}
RETURN /*<id*/n.id/*>*/ AS source, type, targets, properties
