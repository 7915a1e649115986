"""Many statements in one round trip, by libpq's pipeline mode.

psycopg's own pipeline ends with a message that stops PostgreSQL's timer for a silent client, whose locks would then
never be freed.
"""

import selectors
from collections.abc import Sequence
from typing import Any

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ConnStatus, ExecStatus
from psycopg.pq.abc import PGconn, PGresult

from graphmem._ledger.sql import Row

Statement = tuple[str, Sequence[object]]

_MOST_PREPARED = 512
_REPLAN_EVERY = 5_000  # statements; a plan that was made for a small table must not outlive it
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class Connection(psycopg.Connection[Any]):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._names: dict[tuple[str, object], bytes] = {}  # of prepared statements, by text and types
        self._since_planning = 0

    def exchange(self, statements: Sequence[Statement]) -> list[Row]:
        """Returns the rows of the last. After a failure, the connection is fit only to be closed."""
        link, adapter = self.pgconn, Transformer(self)
        self._since_planning += len(statements)
        if self._since_planning > _REPLAN_EVERY or len(self._names) > _MOST_PREPARED:
            self.execute("DEALLOCATE ALL")  # on its own: nothing may come before a BEGIN in a pipeline
            self._names, self._since_planning = {}, 0
        link.enter_pipeline_mode()
        for text, parameters in statements:
            adapter = Transformer(self)
            values = adapter.dump_sequence(parameters, [PyFormat.AUTO] * len(parameters))
            if (name := self._names.get((text, adapter.types))) is None:
                name = self._names[text, adapter.types] = b"s%d" % len(self._names)
                link.send_prepare(name, text.encode(), adapter.types)
            link.send_query_prepared(name, values, adapter.formats)
        link.pipeline_sync()
        result = _last_result(link)
        link.exit_pipeline_mode()
        if result is None or result.status != ExecStatus.TUPLES_OK:
            return []
        adapter.set_pgresult(result)
        return adapter.load_rows(0, result.ntuples, tuple)


def _last_result(link: PGconn) -> PGresult | None:
    last = None
    while True:
        while link.is_busy():
            with _Selector() as selector:
                selector.register(link.socket, selectors.EVENT_READ | (selectors.EVENT_WRITE if link.flush() else 0))
                if link.is_busy():  # flushing may have read the answer
                    selector.select(timeout=1)  # TLS may hold bytes that the socket no longer shows
                    link.consume_input()
        result = link.get_result()  # None between statements
        if result is None:
            if link.status == ConnStatus.BAD:
                raise psycopg.OperationalError("The connection is lost.")
        elif result.status == ExecStatus.PIPELINE_SYNC:
            return last
        elif result.status == ExecStatus.FATAL_ERROR:
            raise psycopg.errors.error_from_result(result)
        else:
            last = result
