"""The `graphmem.v1` messages, generated from proto/ by `make proto`."""
