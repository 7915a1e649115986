import re
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from types import SimpleNamespace

import pytest

import graphmem
from graphmem import Claim, Event, Filter, Observation
from graphmem._server import throttle
from graphmem._wire import limits
from graphmem._wire.methods import METHODS
from graphmem.v1 import memory_pb2 as pb

PATIENCE = 120
CLAIM = Claim(subject="gateway", predicate="calls", object="ledger-db")
BULK = [Observation(f"HOLD item {number}.", claims=[]) for number in range(20)]
OVER = {
    "text.*1,000,000": lambda m: m.remember("é" * 500_001),
    "Item 2.*title.*1,000": lambda m: m.remember_many([Observation("A."), Observation("B.", title="x" * 1_001)]),
    "metadata.*64,000": lambda m: m.remember("A.", metadata={"a": "x" * 64_000}),
    "tags.*100": lambda m: m.remember("A.", tags=list(map(str, range(101)))),
    "number of tags": lambda m: m.recall("a", filter=Filter(tags=list(map(str, range(5_000))))),
    "claims.*10,000": lambda m: m.remember("A.", claims=[CLAIM] * 10_001),
    "events.*1,000": lambda m: m.threads.append("chat", [Event("A.")] * 1_001),
    "scratch.*1,000,000": lambda m: m.threads.set_scratch("chat", {"a": "x" * 1_000_000}),
    "hops.*50": lambda m: m.traverse("gateway", hops=51),
    "predicates.*100": lambda m: m.traverse("gateway", predicates=["calls"] * 101),
    "limit.*1,000": lambda m: m.recall("gateway", limit=1_001),
    "budget.*10,000,000": lambda m: m.context("gateway", budget=10_000_001),
    "query.*20,000": lambda m: m.entities("x" * 60_000),
    "task.*20,000": lambda m: m.skills("x" * 20_001),
    "namespaces.*16": lambda m: m.recall("gateway", namespaces=list(map(str, range(17)))),
    "request's size.*67,108,864": lambda m: m.remember("x" * 2**26),
}


@pytest.fixture(params=["embedded", "grpc"])
def either(request, site, memory):
    memory.remember("From the inventory.", claims=[CLAIM])
    return memory if request.param == "grpc" else site.owner.with_namespace(memory.namespace)


@pytest.mark.parametrize("named", OVER)
def test_a_limit_refuses_by_name_and_the_next_call_works(either, named):
    with pytest.raises(graphmem.InvalidArgumentError, match=named) as refusal:
        OVER[named](either)
    assert (refusal.value.reason, refusal.value.retryable) == ("LIMIT_EXCEEDED", False)
    assert len(list(either.memories())) == 1


def test_a_call_at_the_limits_is_answered(either):
    many = [f"{number:016x}" for number in range(40_000)]
    either.remember("A.", title="x" * 1_000, tags=many[:100], metadata={"a": "x" * 63_000}, claims=[])
    assert len(either.recall("a " * 10_000, limit=1_000, filter=Filter(tags=many[:100])).hits) == 1
    assert len(either.traverse("gateway", hops=50).facts) == 1
    assert either.forget(many).count == 0


def test_a_batch_is_bounded_for_clients_that_do_not_split_it(site):
    request = pb.RememberRequest(observations=[pb.Observation(text="A.")] * 1_001)
    status, message = site.send(METHODS[request.DESCRIPTOR.full_name], request.SerializeToString(), site.admin)
    assert status == "INVALID_ARGUMENT"
    assert re.search(b"observations.*1,000", message)


def test_the_docs_give_every_limit():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text()
    assert [name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in page] == []


def test_each_token_has_its_own_rate(serve, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr(throttle, "time", clock)
    site = serve(server={"calls_per_second": 2})
    busy, calm = site.as_("busy", "read:*"), site.as_("calm", "read:*")
    for _ in range(4):
        busy.admin.namespaces()
    with pytest.raises(graphmem.ResourceExhaustedError, match=r"server\.calls_per_second") as refusal:
        busy.admin.namespaces()
    assert (refusal.value.reason, refusal.value.retryable) == ("RATE_LIMITED", True)
    calm.admin.namespaces()
    clock.monotonic = lambda: 0.5
    busy.admin.namespaces()


def test_a_full_queue_refuses_by_name(serve, gate):
    client = serve(server={"threads": 1, "queue_length": 1}).connect()
    with ThreadPoolExecutor(3) as pool:
        try:
            calls = [pool.submit(client.remember, f"HOLD {number}.", claims=[]) for number in range(3)]
            refusal = next(as_completed(calls, PATIENCE)).exception()
        finally:
            gate.opened.set()
    assert (refusal.reason, refusal.retryable) == ("QUEUE_FULL", True)
    assert "server.queue_length" in str(refusal)
    assert [call.exception() for call in calls].count(None) == 2


def test_recall_small_writes_and_refusals_are_answered_while_bulk_calls_wait(serve, gate):
    site = serve(server={"threads": 4})
    client, reader = site.as_("loader", "write:*"), site.as_("reader", "read:*")
    with ThreadPoolExecutor(3) as pool:
        try:
            calls = [pool.submit(client.remember_many, BULK) for _ in range(3)]
            refusal = next(as_completed(calls, PATIENCE)).exception()
            assert refusal.reason == "QUEUE_FULL" and "server.threads" in str(refusal)
            stored = client.remember("The heron flies.", claims=[])
            assert [hit.memory.id for hit in reader.recall("heron").hits] == [stored.id]
            with pytest.raises(graphmem.PermissionDeniedError):
                reader.remember_many(BULK)
        finally:
            gate.opened.set()
    assert [call.exception() for call in calls].count(None) == 2
