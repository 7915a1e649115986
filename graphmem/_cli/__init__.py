"""The `graphmem` command. It parses arguments, calls `Client` and prints; it holds no logic."""
