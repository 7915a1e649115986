"""What only a ledger in PostgreSQL has to get right."""

import random
import socket
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import graphmem
from graphmem import Claim, Observation
from graphmem._cli.main import main
from graphmem._embedded import offline as _offline
from graphmem._ledger.opening import open_ledger
from graphmem._settings.loading import load_settings

pytestmark = pytest.mark.parametrize("url", ["postgres"], indirect=True)

DISCONNECT = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'memory'"


def says(subject, object_="hub"):
    claim = Claim(subject=subject, predicate="calls", object=object_)
    return Observation(f"{subject} calls {object_}.", claims=[claim])


def answers(client):
    hits = client.recall("calls hub", strategy="semantic").hits
    return sorted(hit.memory.text.split()[0] for hit in hits), sorted(
        f.subject for f in client.traverse("hub", direction="in").facts
    )


def refusal(open_store, **config):
    with pytest.raises(graphmem.GraphmemError) as raised:
        open_store(**config)
    return raised.value


@pytest.mark.parametrize(
    ("change", "reason", "words"),
    [
        (lambda url: url.replace("@", "x@"), "LEDGER_REFUSED", "password"),
        (lambda url: url + "x", "LEDGER_REFUSED", "createdb"),
        (lambda url: url + "?sslmode=require", "LEDGER_REFUSED", "options"),
        (lambda url: url.replace("@", "%zz@"), "BAD_SETTING", "percent-encode"),
        (lambda url: url.replace("memory:", "memory:a@"), "BAD_SETTING", "percent-encode"),
        (lambda url: url.replace("memory:", "memory:1/"), "BAD_SETTING", "percent-encode"),
        (lambda url: url.replace("postgresql", "mysql"), "BAD_SETTING", "postgresql://"),
        (lambda url: url.rpartition("/")[0] + "/postgres", "STORE_UNWRITABLE", "owner"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(open_store, url, postgres, change, reason, words):
    error = refusal(open_store, ledger={"url": change(url)})
    assert error.reason == reason and words in str(error)
    assert postgres.password not in "".join(traceback.format_exception(error))
    assert postgres.password not in repr(load_settings({"ledger": {"url": url}}))


def test_a_server_that_is_not_there_is_worth_a_retry(open_store, url, postgres, monkeypatch):
    monkeypatch.setattr("graphmem._ledger.postgres.connections._RECONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        error = refusal(open_store, ledger={"url": url.replace(f":{postgres.port}/", f":{port}/")})
    assert error.retryable and f"127.0.0.1:{port}" in str(error) and "refused" in str(error)


def test_what_cannot_work_is_refused_with_the_fix(open_store, url, postgres, tmp_path, monkeypatch):
    latin = postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0")
    assert "--encoding UTF8" in str(refusal(open_store, ledger={"url": latin}))
    assert "encrypt the disks" in str(refusal(open_store, encryption={"key": "a long enough key"}))
    open_store("plain", ledger={}).close()
    assert "graphmem export" in str(refusal(open_store, folder="plain"))
    open_store().close()
    assert "ledger.url is not set" in str(refusal(open_store, ledger={}))
    settings = load_settings({"store": tmp_path / "store", "ledger": {"url": url}})
    with pytest.raises(graphmem.FailedPreconditionError, match="pg_dump"):
        _offline.back_up(settings, tmp_path / "copy")
    with pytest.raises(graphmem.FailedPreconditionError, match="Encrypt the disks"):
        _offline.rekey(settings, "key")
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "graphmem._ledger.postgres.database")
    assert refusal(open_store).reason == "EXTRA_MISSING"


def test_the_command_line_needs_only_the_url(open_store, url, tmp_path, monkeypatch, capsys):
    open_store().remember_many([says("web")])
    monkeypatch.setenv("GRAPHMEM_LEDGER_URL", url)
    monkeypatch.setenv("GRAPHMEM_MODELS_EMBEDDER", "hashing")
    assert not main(["facts", "--store", str(tmp_path / "fresh")])
    assert "web" in capsys.readouterr().out
    assert not main(["reembed", "--store", str(tmp_path / "fresh")])
    assert answers(open_store()) == (["web"], ["web"])


def test_first_servers_race_to_make_the_tables_and_then_to_count(url, tmp_path):
    together = threading.Barrier(4)

    def start(_):
        together.wait()
        with closing(open_ledger(tmp_path, load_settings({"ledger": {"url": url}}))) as ledger:
            ledger.use_embedder("hashing")
            for _ in range(10):
                with ledger.write("a") as session:
                    count = session.upkeep.counters()["n"] + 1
                    session.upkeep.set_counters({"n": count})
            return count

    with ThreadPoolExecutor(4) as pool:
        assert max(pool.map(start, range(4))) == 40


def test_a_server_whose_embedder_was_replaced_stops_serving(open_store, ledger):
    client = open_store()
    client.remember_many([says("web")])
    assert answers(client) == (["web"], ["web"])
    with ledger.whole(write=True) as store:
        store.set_embedder("another")
    for call in (lambda: client.remember_many([says("cron")]), *[lambda: answers(client)] * 2):
        with pytest.raises(graphmem.FailedPreconditionError, match="embedded with another"):
            call()


def test_a_key_too_long_to_index_is_refused_and_stores_nothing(open_store):
    client, chance = open_store(), random.Random(1)
    key = "".join(chr(chance.randrange(0x4E00, 0x9FFF)) for _ in range(1_000))
    with pytest.raises(graphmem.InvalidArgumentError, match="Shorten it"):
        client.remember("A long key.", key=key, claims=[])
    client.remember("A shorter key.", key=key[:800], claims=[])
    subject, object_ = (chance.randbytes(500).hex() for _ in range(2))
    client.remember_many([says(subject, object_)])
    client.retract(subject, "calls", object_)
    assert client.admin.status().memories == 2


def test_statements_can_be_planned_again_at_any_point(open_store, monkeypatch):
    monkeypatch.setattr("graphmem._ledger.postgres.pipeline._REPLAN_EVERY", 0)
    client = open_store()
    client.remember_many([says("web")])
    assert answers(client) == (["web"], ["web"])


def test_stale_connections_are_replaced_unnoticed(open_store, postgres):
    client = open_store()
    for name in ("a1", "b2"):
        assert postgres.execute(DISCONNECT)
        client.remember_many([says(name)])
    assert postgres.execute(DISCONNECT)
    assert answers(client) == (["a1", "b2"], ["a1", "b2"])


def test_a_call_in_a_long_gap_can_be_retried_and_is_audited_afterwards(open_store, postgres, monkeypatch):
    monkeypatch.setattr("graphmem._ledger.postgres.connections._RECONNECT_SECONDS", 0.1)
    client = open_store()
    postgres.stop()
    try:
        with pytest.raises(graphmem.UnavailableError) as refused:
            client.remember_many([says("web")])
        client._caller.transport.service.audit.flush()
    finally:
        postgres.start()
    client.remember_many([says("web")])
    assert refused.value.retryable
    assert [entry.outcome for entry in client.admin.audit()] == ["LEDGER_UNREACHABLE", "ok"]


def test_a_server_that_falls_silent_in_a_write_loses_its_lock_and_the_write(open_store, ledger, monkeypatch):
    client = open_store()
    with monkeypatch.context() as patch:
        patch.setattr("graphmem._ledger.postgres.database._SILENCE_SECONDS", 1)
        with pytest.raises(graphmem.UnavailableError), ledger.write("default") as session:
            patch.undo()
            session.upkeep.count({"recalls": 7})
            client.remember_many([says("web")])
    assert (client.admin.status().memories, client.admin.status().recalls) == (1, 0)


def test_a_text_with_enormous_names_is_stored_all_the_same(open_store):
    chance = random.Random(2)
    name, other = (f"svc-{chance.randbytes(2_000).hex()}" for _ in range(2))
    words = " ".join(f"A{chance.randbytes(8).hex()}" for _ in range(300))
    unspaced = "".join(chr(chance.randrange(0x4E00, 0x9FFF)) for _ in range(950))
    client = open_store(redaction={"enabled": False})
    for text in (
        unspaced,
        f"`{unspaced}` calls {unspaced[1:]}.",
        f"{name} calls {other}.",
        f"Team {words} owns `{name}`.",
        f"# {words}\n\nOwner: {words}",
    ):
        assert client.get(client.remember(text).id).text == text


@pytest.mark.parametrize("was_committed", [False, True])
def test_a_commit_whose_answer_was_lost_is_never_applied_twice(open_store, postgres, monkeypatch, was_committed):
    from graphmem._ledger.postgres.pipeline import Connection

    client, exchange = open_store(), Connection.exchange

    def lose_the_answer(connection, statements):
        if statements[-1][0] == "COMMIT":
            if was_committed:
                exchange(connection, statements)
            postgres.execute(DISCONNECT)
        return exchange(connection, statements)

    with monkeypatch.context() as patch, pytest.raises(graphmem.UnavailableError) as lost:
        patch.setattr(Connection, "exchange", lose_the_answer)
        client.remember("Once.", claims=[], request_id="r")
    assert lost.value.reason == "COMMIT_UNKNOWN" and client.admin.status().memories == was_committed
    assert client.get(client.remember("Once.", claims=[], request_id="r").id).sightings == 1


def test_indexes_are_kept_over_a_restart_but_never_for_another_database(open_store, postgres, tmp_path):
    with open_store() as client:
        client.remember_many([says("web")])
        answers(client)
    seals = list(tmp_path.rglob("seal.json"))
    postgres.stop()
    postgres.start()
    open_store("elsewhere").remember_many([says("cron")])
    open_store().close()
    assert seals and all(seal.exists() for seal in seals)
    other = {"url": postgres.new_database()}
    for name in ("db", "queue", "mail"):
        open_store("other", ledger=other).remember_many([says(name)])
    client = open_store(ledger=other)
    assert not any(seal.exists() for seal in seals)
    assert answers(client) == (["db", "mail", "queue"],) * 2


@pytest.mark.parametrize("stays_open", [False, True])
def test_indexes_ahead_of_a_restored_database_are_rebuilt_though_it_has_overtaken_them(
    open_store, url, postgres, stays_open
):
    client = open_store()
    client.remember_many([says("kept")])
    postgres.run("pg_dump", "--format=custom", "--file=dump", url)
    client.remember_many([says("lost")])
    assert answers(client) == (["kept", "lost"],) * 2
    client.admin.status()  # its counts of recalls are written before the restore
    if not stays_open:
        client.close()
    postgres.run("pg_restore", "--clean", "--single-transaction", f"--dbname={url}", "dump")
    later = [f"new{n}" for n in range(5)]
    for name in later:
        open_store("other").remember_many([says(name)])
    assert answers(client if stays_open else open_store()) == (["kept", *later],) * 2


def test_a_purge_waits_for_a_snapshot_that_still_sees_the_text(open_store, ledger, monkeypatch):
    client = open_store()
    (stored,) = client.remember_many([says("web")])
    with monkeypatch.context() as patch, ledger.read("another"):
        patch.setattr("graphmem._ledger.postgres.database.WAIT_SECONDS", 0.3)
        client.forget(stored.id)
        with pytest.raises(graphmem.UnavailableError) as blocked:
            client.admin.purge()
    assert blocked.value.reason == "PURGE_BLOCKED"
    client.admin.purge()
    with ledger.whole() as store:
        assert store.purges_due() == {}


@pytest.mark.parametrize("is_analysed", [False, True])
def test_no_call_scans_its_namespace_whatever_the_statistics(open_store, url, postgres, is_analysed, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_INDEXES_IN_MEMORY_WINDOWS", "0")  # or opening reads the whole namespace, once

    def rows_read(client):
        client.close()
        postgres.execute(DISCONNECT)  # a backend reports its counts when it ends
        statement = "SELECT SUM(idx_tup_read) FROM pg_stat_user_indexes UNION ALL "
        statement += "SELECT SUM(seq_tup_read) FROM pg_stat_user_tables"
        return sum(count for (count,) in postgres.execute(statement, url))

    client, size = open_store(), 600
    if is_analysed:  # of another namespace only
        client.with_namespace("earlier").remember_many([says(f"old{n}") for n in range(60)])
        postgres.execute("ANALYZE", url)
    client.remember_many([says(f"caller{n}", f"callee{n}") for n in range(size)])
    answers(client)
    before = rows_read(client)
    assert before < 100 * size
    client = open_store()
    (stored,) = client.remember_many([says("caller7", "callee8")])
    assert len(client.impact("callee8").answers) == len(list(client.facts(subject="caller7"))) == 2
    assert client.recall("caller7 calls callee8", strategy="semantic", limit=1).hits
    client.forget(stored.id)
    assert rows_read(client) - before < size
