"""Compares a namespace's indexes with the ledger, and rebuilds one that differs."""

import numpy as np

from graphmem._core.selection import EVERYTHING_SEARCHABLE
from graphmem._index.search import LanceSearch
from graphmem._ledger.ledger import Session
from graphmem._read.view import View


def check_indexes(view: View) -> list[str]:
    """Returns what was repaired. A write that lands meanwhile can cause a needless rebuild, which does no harm."""
    if view.is_empty:
        return []
    session, indexes = view.session, view.indexes
    edges = sorted((edge.fact_id, edge.valid_to) for edge in session.facts.edges(session.facts.all_ids()))
    numbers = set(session.memories.matching(EVERYTHING_SEARCHABLE))
    repaired = []
    if not indexes.graph.verify(session, lambda graph: graph.contents() == edges):
        repaired.append("graph")
    if not indexes.search.verify(session, lambda search: _contents(search, session, numbers) == numbers):
        repaired.append("search")
    return repaired


def _contents(search: LanceSearch, session: Session, expected: set[int]) -> set[int] | None:
    """By a search for everything, which also reads every vector."""
    if not expected:
        return None if search.lexicon.windows else set()
    (windows,) = session.analyses.windows([min(expected)]).values()
    return set(search.nearest(np.frombuffer(windows[0].vector, "<f4"), None, search.lexicon.windows + 1))
