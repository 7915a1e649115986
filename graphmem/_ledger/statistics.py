"""Tells SQLite's planner that a namespace is large.

Without statistics it takes `ns = ?` to leave ten rows, and scans the namespace where it could seek an index. Real
statistics would go stale as a store grows, and would make its plans depend on its past.
"""

from graphmem._ledger.sql import Sql

_TABLE_ROWS = 10_000_000
_NAMESPACE_ROWS = 100_000
_ROWS_PER_VALUE = 10
_FEW_VALUES = ("ns", "status", "kind", "predicate")


def assume_large_namespaces(sql: Sql) -> None:
    sql.run("ANALYZE sqlite_master")  # makes the table of statistics
    sql.run("DELETE FROM sqlite_stat1")
    for table, definition in sql.rows("SELECT name, sql FROM sqlite_master WHERE type = 'table'"):
        for _, index, is_unique, origin, _ in sql.rows(f"PRAGMA index_list({table})"):
            columns = [name for _, _, name in sql.rows(f"PRAGMA index_info({index})")]
            if columns[0] == "ns" and table != "namespaces":
                counts = [_NAMESPACE_ROWS if column in _FEW_VALUES else _ROWS_PER_VALUE for column in columns]
                counts[-1] = 1 if is_unique else counts[-1]
                name = table if origin == "pk" and "WITHOUT ROWID" in definition else index
                statistic = " ".join(map(str, [_TABLE_ROWS, *counts]))
                sql.run("INSERT INTO sqlite_stat1 VALUES (?, ?, ?)", table, name, statistic)
    sql.run("ANALYZE sqlite_master")  # reads it again
