"""A language model as the reader: what it is asked, and what of its answer the text bears out."""
