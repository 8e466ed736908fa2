// Every node of a domain, in pages, with its properties as pairs. The vector is not even read.
// Parameters: domain
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL
WITH collect(n) AS nodes
UNWIND range(0, size(nodes) - 1, 200) AS first
RETURN [n IN nodes[first..first + 200] | {
  id: /*<id*/n.id/*>*/, name: /*<name*/n.name/*>*/, labels: labels(n), element: elementId(n),
  properties: [key IN keys(n) WHERE key <> 'kg_embedding' | [key, n[key]]],
  embedded: 'kg_embedding' IN keys(n)
}] AS page
