"""Reads files in the client, and sends the ones that changed."""
