"""What every ledger promises. `pytest --postgres` also runs the tests of the whole API on PostgreSQL."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

import graphmem
from graphmem import Claim, Filter, Observation
from graphmem._ledger.audit import AuditQuery
from graphmem._ledger.schema import MIGRATIONS, migrate

NOW = datetime(2026, 3, 1, tzinfo=UTC)
ODD = [
    "a",
    "B",
    "_",
    "a b",
    "a\0",
    "a\0b",
    "a\1",
    "a\1\1",
    "a\1\2",
    "a\2",
    "?",
    "$1",
    "%s",
    "'",
    "\\",
    "{a,b}",
    "NULL",
    "é",
    "中",
    "😀",
]


def count(ledger, namespace="a", by=1, **options):
    with ledger.write(namespace, **options) as session:
        session.upkeep.set_counters({"n": session.upkeep.counters()["n"] + by})
        return session.feed.seq


def counted(ledger, namespace="a"):
    with ledger.read(namespace) as session:
        return session.upkeep.counters()["n"]


def test_a_write_is_all_or_nothing(ledger):
    count(ledger)
    count(ledger, dry_run=True)
    with pytest.raises(KeyboardInterrupt), ledger.write("a") as session:
        session.upkeep.count({"n": 10})
        assert session.upkeep.counters()["n"] == 11
        raise KeyboardInterrupt
    assert (counted(ledger), counted(ledger, "b"), ledger.namespaces("", 10)) == (1, 0, ["a"])
    assert repr(ledger.commits()) == "1"


def test_a_read_is_one_snapshot(ledger):
    count(ledger)
    with ledger.read("a") as session:
        count(ledger)
        assert (session.upkeep.counters()["n"], counted(ledger)) == (1, 2)


def test_racing_writers_take_turns_and_are_numbered_without_gaps(ledger):
    with ThreadPoolExecutor(24) as pool:
        numbers = list(pool.map(lambda n: count(ledger, "ab"[n % 2]), range(80)))
    assert sorted(numbers[::2]) == sorted(numbers[1::2]) == list(range(1, 41))
    assert (counted(ledger), counted(ledger, "b")) == (40, 40)


def test_the_feed_gives_what_changed_after_a_commit(ledger):
    for ids in ([1, 2], [3], [2]):
        with ledger.write("a") as session:
            session.feed.note("memory", ids)
    with ledger.read("a") as session:
        assert [sorted(session.feed.since("memory", seq)) for seq in (0, 1, 3)] == [["1", "2", "3"], ["2", "3"], []]


def test_any_text_is_kept_exactly_and_pages_in_byte_order(ledger):
    with ledger.write("a") as session:
        for id_ in ODD:
            session.documents.put(id_, id_, "digest")
    with ledger.read("a") as session:
        paged = []
        while page := session.documents.page(paged[-1] if paged else "", 3):
            assert [each.source for each in page] == [each.id for each in page]
            paged += [each.id for each in page]
    assert paged == sorted(ODD, key=str.encode)
    with ledger.write("a") as session:
        session.documents.delete([*ODD[1:], *map(str, range(70_000))])
        assert [each.id for each in session.documents.page("", 100)] == ["a"]


def test_numbers_and_bytes_come_back_as_they_went_in(open_store, ledger):
    count(ledger, by=2**62)
    assert counted(ledger) == 2**62
    client = open_store()
    fields = {"importance": 0.1 + 0.2, "pinned": True, "occurred_at": datetime(101, 1, 1, 0, 0, 0, 1, tzinfo=UTC)}
    client.remember("The kiln is fired on Mondays.", claims=[], **fields)
    (hit,) = client.recall("kiln", strategy="semantic").hits
    assert {name: getattr(hit.memory, name) for name in fields} == fields


def test_one_of_several_replaces_a_note(ledger):
    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(lambda n: ledger.replace_note("turn", None, str(n)), range(8)))
    assert won.count(True) == 1 and ledger.note("turn") == str(won.index(True))


def test_the_kill_switch_waits_for_the_writes_in_flight(ledger):
    def pause():
        with ledger.whole(write=True) as store:
            store.set_paused(True)
        return counted(ledger)

    with ThreadPoolExecutor(1) as pool:
        with ledger.write("a") as session:
            session.upkeep.count({"n": 1})
            paused = pool.submit(pause)
            threading.Event().wait(0.2)
        assert paused.result() == 1
    with pytest.raises(graphmem.FailedPreconditionError, match="paused"), ledger.read("b") as session:
        session.refuse_if_paused()


def test_audit_entries_of_one_instant_page_without_loss_and_expire(ledger):
    def add(n, at=NOW):
        entry = graphmem.AuditEntry(at=at, who=None, namespace="a", call="Recall", outcome="ok", ids=(f"id{n}", "x"))
        ledger.add_audit([entry], drop_before=at - timedelta(days=1))

    add("old", NOW - timedelta(days=2))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(12)))
    found = []
    with ledger.whole() as store:
        while page := store.audit.page(AuditQuery("a", None, "x", None, None), found[-1][0] if found else (0, 0), 5):
            found += page
        assert len(store.audit.page(AuditQuery(None, None, "id1", NOW, None), (0, 0), 5)) == 1
    assert sorted(entry.ids[0] for _, entry in found) == sorted(f"id{n}" for n in range(12))


def test_a_token_holds_until_it_is_revoked(ledger):
    with ledger.whole(write=True) as store:
        token = store.tokens.create("bot", ["read:a"], NOW)
    with ledger.whole(write=True) as store:
        assert store.tokens.holder(token.secret).grants == ("read:a",)
        store.tokens.revoke(token.id, NOW)
    with ledger.whole() as store:
        assert store.tokens.holder(token.secret) is None and store.tokens.any_ever()


def test_a_migration_is_all_or_nothing_and_an_older_program_is_refused(ledger):
    def create(sql):
        sql.run("CREATE TABLE extra (ns INTEGER, word TEXT, PRIMARY KEY (ns, word)) WITHOUT ROWID")

    def fail(sql):
        sql.value("SELECT 1 FROM extra")
        raise KeyboardInterrupt

    count(ledger)
    with pytest.raises(KeyboardInterrupt):
        migrate(ledger._database, [*MIGRATIONS, create, fail])
    migrate(ledger._database, [*MIGRATIONS, create])
    assert counted(ledger) == 1
    with pytest.raises(graphmem.FailedPreconditionError, match="Upgrade"):
        migrate(ledger._database)


def test_a_store_is_sound_after_a_purge_and_a_reopening(open_store):
    with open_store() as client:
        claims = [[Claim(subject=name, predicate="calls", object="hub")] for name in ("web", "cron")]
        stored = client.remember_many([Observation(f"{c[0].subject} calls hub.", claims=c, tags=["t"]) for c in claims])
        assert len(client.impact("hub").answers) == 2
        client.forget(stored[0].id)
        client.admin.purge()
    client = open_store()
    assert [fact.subject for fact in client.facts()] == ["cron"]
    assert len(client.recall("hub", strategy="semantic", filter=Filter(tags=["t"])).hits) == 1
    assert client.admin.doctor() == []
