"""What ranking reads from the ledger."""

from graphmem._ledger.sql import Table


class SearchReads(Table):
    pass
