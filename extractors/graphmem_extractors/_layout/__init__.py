"""A passage's blocks, sentences and words, each with its place in the text."""
