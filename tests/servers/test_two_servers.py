"""Real `graphmem serve` processes on one PostgreSQL."""

import itertools
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import graphmem
from graphmem import Claim

START = datetime(2025, 1, 1, tzinfo=UTC)


def state(client, statement, **options):
    subject, predicate, object_ = statement.split()
    claim = Claim(subject=subject, predicate=predicate, object=object_)
    return client.remember(f"{statement}.", claims=[claim], **options).id


def known(client):
    """What the search index, the graph and the ledger each say."""
    hits = client.recall("calls hub", strategy="semantic", limit=1_000).hits
    walked = client.traverse("hub", direction="in").facts
    facts = [(f.subject, f.predicate, f.object, f.valid_from, f.valid_to) for f in client.facts(history=True)]
    return sorted(hit.memory.text for hit in hits), sorted(fact.subject for fact in walked), facts


def holding(folder, word):
    """The first part of the path of each file that holds the word."""
    found = set()
    for path in (Path(parent, name) for parent, _, names in os.walk(folder) for name in names):
        with suppress(FileNotFoundError):  # files come and go while a server runs
            if word.lower().encode() in path.read_bytes().lower():
                found.add(path.relative_to(folder).parts[0])
    return found


@contextmanager
def writing(client, eventually):
    """Writes all along, and gives the ids that were acknowledged. A failure is retried as a caller would."""
    acknowledged, failures, done = [], [], threading.Event()

    def write():
        for number in itertools.takewhile(lambda _: not done.is_set(), itertools.count()):
            while len(acknowledged) == number:
                try:
                    acknowledged.append(state(client, f"job{number} calls hub", request_id=f"job{number}"))
                except graphmem.UnavailableError as error:
                    failures.append(error.reason)

    def some_more():
        wanted = len(acknowledged) + 3
        eventually(lambda: len(acknowledged) >= wanted or (writer.done() and writer.result()))

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write)
        try:
            some_more()
            yield acknowledged, failures
            some_more()
        finally:
            done.set()
    writer.result()


def test_a_write_through_one_is_read_at_once_through_the_other(servers, connect):
    clients = [connect(each) for each in servers]
    for number in range(4):
        writer, reader = clients[number % 2], clients[1 - number % 2]
        id_ = state(writer, f"web{number} calls hub")
        texts, callers, _ = known(reader)
        assert f"web{number} calls hub." in texts and callers == [f"web{n}" for n in range(number + 1)]
    reader.forget(id_)
    assert known(writer)[1] == ["web0", "web1", "web2"]


def test_the_kill_switch_and_the_audit_span_the_servers(servers, connect):
    one, other = map(connect, servers)
    one.admin.set_write_mode("paused", everywhere=True)
    with pytest.raises(graphmem.FailedPreconditionError, match="paused"):
        state(other, "web calls hub")
    one.admin.set_write_mode("open", everywhere=True)
    id_ = state(other, "web calls hub")
    assert [entry.call for entry in one.admin.audit(memory_id=id_)] == ["Remember"]


def test_racing_writers_converge_on_the_facts_of_one_who_wrote_in_order(servers, connect):
    one, other = map(connect, servers)
    in_order = one.with_namespace(f"{one.namespace}/in-order")
    statements = [f"team{n % 5} owns hub" if n % 2 else f"web{n % 6} calls hub" for n in range(24)]

    def write(client, days):
        for day in days:
            state(client, statements[day], occurred_at=START + timedelta(days=day))

    write(in_order, range(24))
    with ThreadPoolExecutor(4) as pool:
        orders = [range(0, 24, 2), range(23, 0, -2), range(22, -1, -2), range(1, 24, 2)]
        list(pool.map(write, [one, other, other, one], orders))
    assert known(one) == known(other) == known(in_order)
    assert [fact.subject for fact in other.facts(predicate="owns")] == ["team3"]


def test_of_racing_conditional_writes_exactly_one_wins(servers, connect):
    def claim(number):
        with suppress(graphmem.ConflictError):
            return clients[number % 2].remember(f"Worker {number} has it.", key="lease", if_version=0, claims=[]).id

    clients = [connect(each) for each in servers]
    with ThreadPoolExecutor(8) as pool:
        assert len(list(filter(None, pool.map(claim, range(8))))) == 1


def test_a_killed_server_loses_nothing_and_the_client_fails_over(servers, connect, eventually):
    client = connect(*servers)
    with writing(client, eventually) as (acknowledged, failures):
        known(client)
        servers[0].kill()
    assert failures == []
    assert [(memory.id, memory.sightings) for memory in client.memories()] == [(id_, 1) for id_ in acknowledged]
    assert len(known(client)[1]) == len(acknowledged)
    assert known(connect(servers[0].ready())) == known(client)


def test_a_frozen_server_is_left_and_applies_nothing_twice_when_it_wakes(servers, connect):
    client = connect(*servers)
    client.threads.append("run", [graphmem.Event("first")])
    servers[0].process.send_signal(signal.SIGSTOP)
    try:
        client.threads.append("run", [graphmem.Event("second")])
    finally:
        servers[0].process.send_signal(signal.SIGCONT)
    connect(servers[0]).threads.append("run", [graphmem.Event("third")])
    assert [event.text for event in client.threads.read("run").events] == ["first", "second", "third"]


def test_a_purge_reaches_the_tables_an_idle_server_and_one_that_was_down(
    servers, serve, connect, postgres, url, eventually
):
    word, late = "Zanzibarq", serve()
    purging = connect(servers[0])
    state(purging, "web calls hub")
    id_ = state(purging, f"{word} calls hub", key=word, tags=[word], request_id=word)
    postgres.execute("ANALYZE", url)
    postgres.execute("CHECKPOINT")
    everyone = [*servers, late.ready()]
    for each in everyone:  # and so a new server catches up
        assert known(connect(each))[:2] == ([f"{word} calls hub.", "web calls hub."], [word, "web"])
        assert holding(each.folder, word) == {"graph", "search"}
    assert holding(postgres.data, word) == {"base", "pg_wal"}
    late.stop()

    purging.forget(id_)
    purging.admin.purge()
    assert holding(servers[0].folder, word) == set()
    eventually(lambda: not holding(servers[1].folder, word))
    assert holding(late.folder, word) and not holding(late.ready().folder, word)
    postgres.execute("CHECKPOINT")
    assert holding(postgres.data, word) <= {"pg_wal"}
    assert [known(connect(each))[:2] for each in everyone] == [(["web calls hub."], ["web"])] * 3


def test_a_new_server_catches_up_and_so_does_one_that_was_away(servers, serve, connect):
    newcomer, client = serve(), connect(servers[0])
    gone = state(client, "old calls hub")
    assert known(connect(newcomer.ready())) == known(client)
    newcomer.stop()
    client.forget(gone)
    state(client, "new calls hub")
    assert known(connect(newcomer.ready()))[:2] == (["new calls hub."], ["new"])


@pytest.mark.parametrize("mode", ["fast", "immediate"], ids=["restart", "crash"])
def test_a_postgres_restart_is_ridden_out(servers, connect, postgres, eventually, mode):
    one, other = map(connect, servers)
    with writing(one, eventually) as (acknowledged, failures):
        known(other)
        postgres.stop(mode)
        postgres.start()
    assert set(failures) <= {"LEDGER_UNREACHABLE", "COMMIT_UNKNOWN"}
    assert [(memory.id, memory.sightings) for memory in other.memories()] == [(id_, 1) for id_ in acknowledged]
    assert known(one) == known(other) and len(known(other)[1]) == len(acknowledged)


def test_export_and_restore_move_a_store_from_sqlite(servers, connect, tmp_path):
    one, other = map(connect, servers)
    with graphmem.open(tmp_path / "old", namespace=one.namespace, config={"models": {"embedder": "hashing"}}) as old:
        for day, statement in enumerate(["red owns hub", "web calls hub", "blue owns hub", "cron calls hub"]):
            state(old, statement, occurred_at=START + timedelta(days=day), tags=["moved"])
        old.alias("site", of="web")
        old.retract("cron", "calls", "hub")
        old.threads.append("run", [graphmem.Event("Hello.")])
        old.admin.export(tmp_path / "snapshot.jsonl")
        one.admin.restore(tmp_path / "snapshot.jsonl")
        assert list(other.memories()) == list(old.memories())
        assert other.threads.read("run") == old.threads.read("run")
        assert list(other.entities()) == list(old.entities())
        assert known(other) == known(old) and len(known(old)[2]) == 3
