import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import graphmem
from graphmem.v1 import memory_pb2 as pb

PATIENCE = 120


def outcomes(site, count=1):
    """Waits until the server has finished with that many writes."""
    for _ in range(PATIENCE * 20):
        if len(found := [e.outcome for e in site.owner.admin.audit() if e.call == "Remember"]) >= count:
            return found
        time.sleep(0.05)
    return found


def start_write(site, texts):
    request = pb.RememberRequest(observations=[pb.Observation(text=text, skip_extraction=True) for text in texts])
    return site.channel.unary_unary("/graphmem.v1.MemoryService/Remember").future(request.SerializeToString())


def test_a_write_past_its_deadline_stores_nothing_and_its_retry_stores_it_once(serve, gate):
    site = serve()
    with pytest.raises(graphmem.DeadlineExceededError) as refusal:
        site.connect(timeout=2).remember("HOLD this.", request_id="one", claims=[])
    assert refusal.value.retryable
    assert outcomes(site) == ["CANCELLED"]
    assert list(site.owner.memories()) == []
    gate.opened.set()
    assert site.connect().remember("HOLD this.", request_id="one", claims=[]).outcome == "stored"


def test_a_cancelled_write_stores_nothing(serve, gate):
    site = serve()
    call = start_write(site, ["HOLD this.", "And this."])
    assert gate.reached.wait(PATIENCE)
    call.cancel()
    assert outcomes(site) == ["CANCELLED"]
    assert list(site.owner.memories()) == []


def test_a_bulk_call_that_is_stuck_does_not_hold_up_another(serve, gate):
    site = serve()
    running = start_write(site, [f"HOLD {number}." for number in range(20)])
    assert gate.reached.wait(PATIENCE)
    site.connect().remember_many([graphmem.Observation(f"Late {number}.", claims=[]) for number in range(20)])
    assert not running.done()
    gate.opened.set()
    running.result(PATIENCE)
    assert len(list(site.owner.memories())) == 40


def test_a_retry_that_races_the_first_try_is_stored_once(memory):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: memory.remember("Once.", key="k", request_id="r", claims=[]), range(4)))
        list(pool.map(lambda _: memory.threads.append("chat", "Once.", request_id="e"), range(4)))
        list(pool.map(lambda _: memory.feedback(results[0].id, helped=True, request_id="f"), range(4)))
    assert {(each.id, each.outcome, each.version) for each in results} == {(results[0].id, "stored", 1)}
    assert [(each.sightings, each.helped) for each in memory.memories()] == [(1, 1)]
    assert memory.threads.read("chat").length == 1


def test_a_late_retry_does_not_undo_a_newer_write(memory):
    first = memory.remember("Log in at https://app:hunter2x@db/main.", key="k", request_id="r")
    memory.remember("Use single sign-on.", key="k")
    assert memory.remember("Log in at https://app:hunter2x@db/main.", key="k", request_id="r") == first
    assert memory.get(key="k").text == "Use single sign-on."
