"""The client's side of failover. Two listeners on one store stand for two servers, so these need no PostgreSQL."""

import asyncio
import socket
from contextlib import ExitStack

import pytest

import graphmem
from graphmem._cli.main import main
from graphmem._server.server import Server
from graphmem._settings.loading import load_settings


@pytest.fixture
def listeners(tmp_path):
    config = {"store": tmp_path / "store", "models": {"embedder": "hashing"}, "server": {"listen": "127.0.0.1:0"}}
    with ExitStack() as stack:
        started = [Server(load_settings(config)) for _ in range(2)]
        for each in started:
            stack.callback(each.stop)
        yield started


@pytest.fixture
def dead():
    """The address of a port that refuses connections."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{bound.getsockname()[1]}"


def lose_next_answer(server, monkeypatch):
    service = server._embedded.service
    handle = service.handle

    def handle_once(*arguments):
        monkeypatch.setattr(service, "handle", handle)
        handle(*arguments)
        raise graphmem.UnavailableError("The connection broke.")

    monkeypatch.setattr(service, "handle", handle_once)


def test_a_write_whose_answer_was_lost_is_stored_once(listeners, connect, monkeypatch):
    client = connect(*listeners)
    lose_next_answer(listeners[0], monkeypatch)
    stored = client.remember("Once.", claims=[])
    lose_next_answer(listeners[1], monkeypatch)
    memory = client.feedback(stored.id, helped=True)
    lose_next_answer(listeners[0], monkeypatch)
    thread = client.threads.append("run", [graphmem.Event("Once.")])
    assert (stored.outcome, memory.sightings, memory.helped, thread.length) == ("stored", 1, 1, 1)
    assert client.remember("Once.", claims=[]).outcome == "duplicate"


def test_a_call_that_would_act_twice_is_not_repeated(listeners, connect, monkeypatch):
    client = connect(*listeners)
    lose_next_answer(listeners[0], monkeypatch)
    with pytest.raises(graphmem.UnavailableError, match="may or may not"):
        client.admin.create_token("bot", grants=["admin:*"])
    with listeners[0]._embedded.service.store.ledger.whole() as store:
        assert len(store.tokens.all()) == 1


def test_any_call_passes_over_a_dead_server(listeners, dead, tmp_path, capsys):
    addresses = f"{dead}, {listeners[0].address}"
    with graphmem.connect(addresses) as client:
        id_ = client.remember("Soon gone.", claims=[]).id

    async def forget():
        async with graphmem.aio.connect([dead, listeners[1].address]) as client:
            return await client.forget(id_)

    assert not main(["status", "--server", addresses, "--json"])
    assert '"memories": 1' in capsys.readouterr().out
    assert asyncio.run(forget()).count == 1


def test_a_server_that_never_answers_is_left_long_before_the_deadline_and_for_good(listeners):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        addresses = [f"127.0.0.1:{silent.getsockname()[1]}", listeners[0].address]
        with graphmem.connect(addresses, timeout=None) as client:
            assert client.admin.status().memories == 0
            assert client._caller.transport._current == 1


def test_a_refusal_is_not_taken_to_another_server(listeners, connect):
    client = connect(*listeners)
    with pytest.raises(graphmem.NotFoundError):
        client.get("missing")
    assert [entry.outcome for entry in client.admin.audit()] == ["MEMORY_NOT_FOUND"]


def test_when_all_are_dead_the_error_names_them(dead):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        other = f"127.0.0.1:{bound.getsockname()[1]}"
        with graphmem.connect([dead, other]) as client:
            for call in (client.admin.status, client.admin.maintain):
                with pytest.raises(graphmem.UnavailableError, match=f"{dead}, {other}"):
                    call()
    with pytest.raises(graphmem.FailedPreconditionError, match="closed"):
        client.admin.maintain()


@pytest.mark.parametrize("addresses", [[], "", "127.0.0.1:1,", ["127.0.0.1:1", 2], None, [["127.0.0.1:1"]]])
def test_a_bad_list_of_addresses_is_refused(addresses):
    with pytest.raises(graphmem.InvalidArgumentError, match="address"):
        graphmem.connect(addresses)
