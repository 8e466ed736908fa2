"""The built-in language model: its file, and the llama.cpp server that runs it."""
