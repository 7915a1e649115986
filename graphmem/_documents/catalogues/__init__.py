"""Readers of files that state facts exactly."""
