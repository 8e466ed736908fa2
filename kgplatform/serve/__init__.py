"""HTTP, MCP and the explorer page."""
