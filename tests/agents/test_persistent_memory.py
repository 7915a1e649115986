from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from graphmem import ConflictError, Filter, InvalidArgumentError, NotFoundError


def recalled(client, query, **options):
    return [hit.memory.id for hit in client.recall(query, **options).hits]


def test_a_memory_keeps_its_kind_importance_and_provenance(client):
    given = {"kind": "decision", "importance": 0.9, "pinned": True, "author": "planner", "source": "adr", "run": "r7"}

    memory = client.get(client.remember("Trams run all night.", **given).id)

    assert {name: getattr(memory, name) for name in given} == given


def test_a_kind_has_a_default_lifetime_which_a_date_or_a_pin_overrides(client, clock):
    lapses = client.remember("Alert on line one.", kind="alert").id
    dated = client.remember("Alert on line two.", kind="alert", expires_at=clock.now + timedelta(days=30)).id
    pinned = client.remember("Alert on line three.", kind="alert", pinned=True).id
    clock.advance(days=7)

    assert set(recalled(client, "alert")) == {dated, pinned}
    assert (client.get(lapses).status, client.get(lapses).archived_because) == ("archived", "expired")


def test_confirming_makes_a_stale_memory_fresh(client, clock):
    stored = client.remember("The depot has nine bays.", kind="semantic")
    clock.advance(days=181)
    assert client.recall("depot").hits[0].stale

    assert client.update(stored.id, confirm=True).confirmed_at == clock.now

    assert not client.recall("depot").hits[0].stale


def test_a_key_has_a_current_value_a_history_and_a_precondition(client):
    client.remember("light", key="theme", if_version=0)
    client.remember("dark", key="theme", if_version=1)
    with pytest.raises(ConflictError, match="version 2"):
        client.remember("sepia", key="theme", if_version=1)

    assert client.get(key="theme").text == "dark"
    history = [(m.version, m.text, m.status) for m in client.memories(filter=Filter(key="theme"))]
    assert history == [(1, "light", "superseded"), (2, "dark", "active")]


def test_ten_agents_racing_on_one_key_lose_no_version(client):
    client.remember("0", key="count", claims=[])

    def increment(agent):
        while True:
            current = client.get(key="count")
            try:
                text = str(int(current.text) + 1)
                return client.remember(
                    text, key="count", if_version=current.version, author=f"agent-{agent}", claims=[]
                )
            except ConflictError:
                continue

    with ThreadPoolExecutor(10) as pool:
        list(pool.map(increment, range(20)))

    history = [(m.version, m.text) for m in client.memories(filter=Filter(key="count"))]
    assert history == [(n + 1, str(n)) for n in range(21)]


def test_ten_agents_writing_one_key_blindly_each_get_a_version(client):
    with ThreadPoolExecutor(10) as pool:
        results = list(pool.map(lambda n: client.remember(f"plan {n}", key="plan", claims=[]), range(10)))

    assert sorted(result.version for result in results) == list(range(1, 11))
    assert client.get(key="plan").version == 10


def test_a_kinds_state_must_satisfy_its_schema(client):
    task = client.remember("Grease the points.", kind="task", metadata={"state": "open"})
    note = client.remember("Not a task.")
    for write in (
        lambda: client.remember("Paint the shed.", kind="task", metadata={"state": "hunter2"}),
        lambda: client.update(task.id, metadata={}),
        lambda: client.update(note.id, kind="task"),
    ):
        with pytest.raises(InvalidArgumentError) as raised:
            write()
        assert raised.value.reason == "SCHEMA_VIOLATION"
        assert "hunter2" not in str(raised.value)

    assert client.update(task.id, metadata={"state": "done"}).metadata == {"state": "done"}


@pytest.mark.parametrize("schema", ["no-such-file.json", '{"type": 3}', "{"])
def test_a_bad_schema_is_refused_on_opening(open_store, schema):
    with pytest.raises(InvalidArgumentError, match=r"kinds\.task\.schema"):
        open_store(kinds={"task": {"schema": schema}})


def test_another_agents_duplicate_is_a_sighting(client, clock):
    first = client.remember("The depot opens at six.", author="ada")
    clock.advance(days=2)

    second = client.remember("The depot opens at six.", author="bo")

    assert (second.id, second.outcome) == (first.id, "duplicate")
    assert (client.get(first.id).sightings, client.get(first.id).last_seen_at) == (2, clock.now)


def test_one_recall_spans_the_namespaces_that_it_names(client):
    user, team, other = (client.with_namespace(f"{client.namespace}/{name}") for name in ("user", "team", "other"))
    client.remember("The canteen has new seats, new tables, a coffee machine and longer hours.")
    best = user.remember("Noor prefers aisle seats.")
    team.remember("gate-sync depends on depot-db.")
    other.remember("Sam prefers aisle seats.")
    spanned = [user.namespace, team.namespace, f"{client.namespace}/empty"]

    hits = client.recall("prefers aisle seats", namespaces=spanned).hits

    assert (hits[0].memory.id, hits[0].memory.namespace) == (best.id, user.namespace)
    assert other.namespace not in {hit.memory.namespace for hit in hits}
    assert len(client.recall("seats", namespaces=spanned, limit=1).hits) == 1
    answered = client.recall("What depends on depot-db?", namespaces=spanned)
    assert ([answer.entity for answer in answered.answers], answered.note) == (["gate-sync"], None)


def test_forget_removes_whatever_was_derived(client, state):
    source = client.remember("Notes of the audit.").id
    finding = state("gate-sync calls depot-db", derived_from=[source])
    client.remember("So depot-db is critical.", derived_from=[finding], key="verdict")
    other = client.remember("Lunch is at noon.").id

    assert client.forget(source).count == 3

    assert ([memory.id for memory in client.memories()], list(client.facts(history=True))) == ([other], [])
    with pytest.raises(NotFoundError):
        client.get(key="verdict")
