"""Runs a path query on the graph."""

from graphmem._read.paths.answering import Found, Outcome, answer, reaches_anything

__all__ = ["Found", "Outcome", "answer", "reaches_anything"]
