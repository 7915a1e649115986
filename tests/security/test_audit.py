from datetime import UTC, datetime, timedelta

import pytest

import graphmem
from graphmem import Claim


def trail(client, **query):
    return [(e.who, e.call, e.outcome, e.ids) for e in client.admin.audit(**query) if e.call != "ListAudit"]


def test_it_tells_who_wrote_read_and_forgot_a_memory_and_holds_no_text(site, memory):
    writer = site.as_("writer", "write:*", namespace=memory.namespace)
    reader = site.as_("reader", "read:*", namespace=memory.namespace)
    start = datetime.now(UTC)
    claims = [Claim(subject="walrus", predicate="calls", object="ledger-db")]
    id_ = writer.remember("The walrus calls ledger-db.", claims=claims).id
    reader.recall("walrus")
    reader.context("walrus", budget=500)
    list(reader.facts())
    with pytest.raises(graphmem.PermissionDeniedError):
        reader.forget(id_)
    writer.update(id_, pinned=True)
    writer.forget(id_)
    assert trail(memory) == [
        ("writer", "Remember", "ok", (id_,)),
        *(("reader", call, "ok", (id_,)) for call in ("Recall", "GetContext", "ListFacts")),
        ("reader", "Forget", "PERMISSION_DENIED", ()),
        ("writer", "UpdateMemory", "ok", (id_,)),
        ("writer", "Forget", "ok", (id_,)),
    ]
    assert all(start <= entry.at <= datetime.now(UTC) for entry in memory.admin.audit())
    assert "walrus" not in repr(list(memory.admin.audit()))


def test_it_is_queried_by_caller_memory_and_time(site, memory, cli, monkeypatch):
    first = memory.remember("First.", claims=[]).id
    between = datetime.now(UTC)
    second = site.as_("bot", "write:*", namespace=memory.namespace).remember("Second.", claims=[]).id
    for query in ({"who": "bot"}, {"memory_id": second}, {"since": between}):
        assert trail(memory, **query) == [("bot", "Remember", "ok", (second,))]
    assert trail(memory, until=between) == [("root", "Remember", "ok", (first,))]
    assert trail(memory, memory_id=first[:8]) == []
    monkeypatch.setenv("GRAPHMEM_TOKEN", site.admin)
    shown = cli("audit", "--everywhere", "--memory-id", second, "--server", site.address).out
    assert shown.endswith(f"bot  {memory.namespace}  Remember  ok  {second}\n")


def test_a_recall_across_namespaces_is_audited_in_each_with_its_own_ids(memory):
    other = memory.with_namespace(f"{memory.namespace}-other")
    ids = [client.remember("The heron flies.", claims=[]).id for client in (memory, other)]
    memory.recall("heron", namespaces=[other.namespace])
    for client, id_ in zip((memory, other), ids, strict=True):
        assert trail(client)[1:] == [("root", "Recall", "ok", (id_,))]


def test_calls_on_the_whole_store_are_in_no_tenants_trail(site, memory):
    memory.admin.namespaces()
    made = memory.admin.create_token("new", grants=["read:acme"])
    memory.admin.revoke_token(made.id)
    assert trail(site.owner, who="root") == trail(memory) == []
    assert [call for _, call, _, _ in trail(memory, memory_id=made.id, everywhere=True)] == [
        "CreateToken",
        "RevokeToken",
    ]


def test_a_long_trail_is_whole_after_a_restart_and_old_entries_go(tmp_path):
    config = {"models": {"embedder": "hashing"}, "audit": {"keep_days": 30}}
    with graphmem.open(tmp_path, config=config) as client:
        for _ in range(600):
            client.admin.namespaces()
    with graphmem.open(tmp_path, config=config) as client:
        assert len(trail(client, everywhere=True)) == 600
        client._caller.transport.service.store.clock = lambda: datetime.now(UTC) + timedelta(days=31)
        client.admin.namespaces()
        assert len(trail(client, everywhere=True)) == 1
