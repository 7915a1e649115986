"""Files to text to chunks. Runs in the client: a server never opens a path."""
