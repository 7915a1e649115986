"""A store in this process: its lock, its wiring, and the work that only its holder can do."""
