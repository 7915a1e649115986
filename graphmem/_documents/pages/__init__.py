"""Readers of prose. Each turns its format into Markdown, which is what chunking and extraction understand."""
