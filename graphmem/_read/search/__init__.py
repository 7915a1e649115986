"""Finds and ranks the memories that bear on a question."""

from graphmem._read.search._ahead import embedding_ahead
from graphmem._read.search._pipeline import search

__all__ = ["embedding_ahead", "search"]
