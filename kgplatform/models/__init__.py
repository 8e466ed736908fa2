"""Pretrained models: the embedder and the tokenizer."""
