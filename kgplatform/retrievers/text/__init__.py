"""What the retrievers of text share: searching and ranking a domain's chunks."""
