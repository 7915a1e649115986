"""Readers of files with a record on each row."""
