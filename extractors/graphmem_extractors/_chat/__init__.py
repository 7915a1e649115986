"""The chat reader: what people tell of themselves, what a note bears on, and which note replaces which."""
