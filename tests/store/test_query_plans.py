"""A call about one entity seeks the ledger's indexes, and scans no namespace."""

import re

import graphmem
from graphmem._ledger.sqlite import SqliteSql


def test_a_write_and_the_reads_about_it_scan_no_large_table(embedded, monkeypatch):
    embedded.remember("Team Ash owns fare-rules. ticket-web calls fare-rules.", thread="chat")
    embedded.recall("Why do the callers of fare-rules complain?", strategy="hybrid")
    embedded.traverse("ticket-web")
    plans, rows = [], SqliteSql.rows

    def explained(self, statement, *parameters):
        plans.extend(f"{row[3]} in {statement}" for row in rows(self, f"EXPLAIN QUERY PLAN {statement}", *parameters))
        return rows(self, statement, *parameters)

    monkeypatch.setattr("graphmem._store.shapes._COUNTED_EACH_TIME", 0)  # as in a large namespace
    monkeypatch.setattr("graphmem._store.shapes._STALE_SHARE", 100)
    monkeypatch.setattr(SqliteSql, "rows", explained)
    id_ = embedded.remember("Team Oak took over fare-rules from Team Ash.", key="owner").id
    embedded.recall("Who owns fare-rules?")
    embedded.recall("Why is fare-rules slow?", filter=graphmem.Filter(thread="chat"))
    embedded.traverse("ticket-web")
    assert list(embedded.facts(object="fare-rules", history=True))
    embedded.forget(id_)
    small = ("aliases", "retractions", "counters")
    assert len(plans) > 50
    assert {plan for plan in plans if re.search(r"\(ns=\?\)", plan) and plan.split()[1] not in small} == set()
