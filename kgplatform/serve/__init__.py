"""A `KnowledgeBase` for other programs: HTTP with the explorer's page, and MCP."""
