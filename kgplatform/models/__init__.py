"""Language models, the embedder and the tokenizer."""
