"""The benchmark. Gold answers exist only in this package, and no retriever can import it."""
