"""Runs a path query on the graph."""

from graphmem._read.paths.answering import Found, Outcome, answer

__all__ = ["Found", "Outcome", "answer"]
