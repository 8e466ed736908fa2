// Every node of a domain, for linking names in questions. They come in pages, since a row costs
// the driver far more than an item of a list.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
WITH collect(n) AS nodes
UNWIND range(0, size(nodes) - 1, 1000) AS first
RETURN [n IN nodes[first..first + 1000] | {
  id: /*<id*/n.id/*>*/, name: /*<name*/n.name/*>*/, labels: labels(n)
}] AS page
