"""The Model Context Protocol shell. Importing `server` needs the `mcp` extra."""
