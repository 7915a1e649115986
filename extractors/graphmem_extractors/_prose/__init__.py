"""The local reader: a small trained encoder that finds names, and the relations between them."""
