"""Rebuilds a namespace's indexes from the ledger, and tells which of them differed."""

from graphmem._index.graph import KuzuGraph
from graphmem._index.search import LanceSearch
from graphmem._read.view import View


def check_indexes(view: View) -> list[str]:
    if view.is_empty:
        return []
    is_sound = {
        "graph": view.namespace.graph.verify(view.session, KuzuGraph.contents),
        "search": view.namespace.search.verify(view.session, LanceSearch.contents),
    }
    return [name for name in is_sound if not is_sound[name]]
