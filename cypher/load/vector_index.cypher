// The vector index of one copy of a domain. A shared one would starve small domains of results,
// and hold only one size of vector.
// Parameters: dimensions
CREATE VECTOR INDEX /*<copy*/Kg_copy/*>*/ IF NOT EXISTS
FOR (n:/*<copy*/Kg_copy/*>*/) ON n.kg_embedding
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimensions,
  `vector.similarity_function`: 'cosine',
  `vector.quantization.enabled`: false
}}
