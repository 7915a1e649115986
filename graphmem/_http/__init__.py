"""The shells that HTTP reaches: JSON calls, MCP, A2A and the live page."""
