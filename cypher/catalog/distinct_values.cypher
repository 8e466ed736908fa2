// The different values of each of some properties, so that a question's words can be linked to them.
// Parameters: domain, keys, most, longest
UNWIND $keys AS key
CALL (key) {
  MATCH /*<pattern*/(x:Kg {domain: $domain})/*>*/
  WITH /*<value*/x[key]/*>*/ AS stored
  UNWIND stored AS value
  WITH DISTINCT value
  WHERE CASE WHEN value IS :: STRING THEN size(value) <= $longest ELSE value IS NOT NULL END
  WITH value LIMIT $most
  RETURN collect(value) AS values
}
RETURN key, values
