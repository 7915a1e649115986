"""Bulk work waits for reads, and never for good."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from graphmem._running import precedence
from graphmem._running.precedence import give_way, giving_way, taking_precedence
from graphmem._running.scope import Scope, scoped

LONG = 60


@pytest.fixture
def pool():
    with ThreadPoolExecutor(1) as pool:
        yield pool


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(precedence, "_READ_SECONDS", 10 * LONG)
    monkeypatch.setattr(precedence._Allowance, "seconds", 10 * LONG)


def in_bulk(work):
    with scoped(Scope(is_bulk=True)):
        return work()


def test_bulk_work_waits_for_a_read_but_not_for_one_that_starts_later(patient, pool, monkeypatch):
    is_waiting, first = threading.Event(), taking_precedence()
    first.__enter__()
    (done,) = precedence._reads
    monkeypatch.setattr(done, "wait", lambda seconds: (is_waiting.set(), threading.Event.wait(done, seconds)))
    bulk = pool.submit(in_bulk, give_way)
    assert is_waiting.wait(LONG)
    with taking_precedence():
        assert not bulk.done()
        first.__exit__(None, None, None)
        assert wait([bulk], LONG).done


def test_other_work_does_not_wait(patient, pool):
    with taking_precedence():
        assert wait([pool.submit(give_way)], LONG).done


def test_a_read_that_is_stuck_does_not_hold_up_every_step(pool):
    with taking_precedence():
        assert pool.submit(in_bulk, lambda: sum(giving_way([1] * 10_000))).result(LONG) == 10_000


def test_ceaseless_reads_leave_bulk_work_its_share(pool, monkeypatch):
    now = [1000.0]

    class EndlessRead:
        def wait(self, seconds):
            now[0] += seconds

    def work_for_ten_seconds():
        for _ in giving_way(range(10_000)):
            now[0] += 0.001

    monkeypatch.setattr(precedence, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    monkeypatch.setitem(precedence._reads, EndlessRead(), float("inf"))
    pool.submit(in_bulk, work_for_ten_seconds).result()
    assert now[0] - 1000 == pytest.approx(40, abs=1)
