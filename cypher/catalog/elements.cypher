// The nodes of a domain that have these element ids.
// Parameters: elements, domain
UNWIND $elements AS element
MATCH (n) WHERE elementId(n) = element AND /*<contained*/n:Kg AND n.domain = $domain/*>*/
RETURN element, /*<node*/n {.id, .name, labels: labels(n)}/*>*/ AS node
