import pytest

from graphmem import Event, FailedPreconditionError, Filter, NotFoundError, PermissionDeniedError


def owners(client):
    return [fact.subject for fact in client.facts(predicate="owns")]


def test_a_pending_memory_takes_no_part_until_someone_else_approves(client, clock, state):
    state("ash owns gate-sync")
    client.admin.set_write_mode("review")
    clock.advance(days=1)
    held = state("elm owns gate-sync", author="bot", pinned=True, kind="procedure", key="owner")

    assert owners(client) == ["ash"]
    assert held not in [hit.memory.id for hit in client.recall("elm owns gate-sync", strategy="hybrid").hits]
    assert "elm" not in client.context(budget=1_000).text
    assert client.skills("elm") == list(client.entities("elm")) == []
    with pytest.raises(NotFoundError):
        client.get(key="owner")
    assert [memory.id for memory in client.memories(filter=Filter(status="pending"))] == [held]
    for reviewer in (None, "bot"):
        with pytest.raises(PermissionDeniedError):
            client.review(held, approve=True, reviewer=reviewer)

    assert client.review(held, approve=True, reviewer="noor").status == "active"

    assert owners(client) == ["elm"]
    assert client.recall("elm", strategy="semantic").hits[0].memory.id == client.get(key="owner").id == held


def test_a_rejected_memory_is_deleted(client):
    client.admin.set_write_mode("review")
    held = client.remember("Trams are free.")
    assert (held.outcome, client.admin.status().pending) == ("pending", 1)

    assert client.review(held.id, approve=False) is None

    with pytest.raises(NotFoundError):
        client.get(held.id)


def test_allowed_kinds_skip_review_but_cannot_be_edited_into_others(client):
    client.admin.set_write_mode("review", allow_kinds=["episodic"])
    stored = client.remember("Trams are free.")

    assert (stored.outcome, client.remember("Trams are free.", kind="decision").outcome) == ("stored", "pending")
    with pytest.raises(FailedPreconditionError):
        client.update(stored.id, kind="decision")


def test_a_repeat_waits_for_review_before_it_revives_a_fact(client, clock, state):
    first = state("ash owns gate-sync")
    clock.advance(days=1)
    state("elm owns gate-sync")
    client.admin.set_write_mode("review")
    clock.advance(days=1)

    repeat = state("ash owns gate-sync")
    assert owners(client) == ["elm"]

    assert client.review(repeat, approve=True).id == first
    assert owners(client) == ["ash"]


def test_reflection_is_reviewed_too(client):
    client.admin.set_write_mode("review")
    client.threads.append("chat", Event("I prefer tea.", role="user"))

    assert [result.outcome for result in client.threads.reflect("chat")] == ["pending"]


def test_pending_versions_of_a_key_are_numbered_as_they_are_approved(client, clock):
    client.remember("light", key="theme")
    client.admin.set_write_mode("review")
    clock.advance(hours=1)
    first = client.remember("dark", key="theme", if_version=1)
    clock.advance(hours=1)
    second = client.remember("sepia", key="theme")

    client.review(first.id, approve=True)
    client.review(second.id, approve=True)

    assert [(m.version, m.text) for m in client.memories(filter=Filter(key="theme"))] == [
        (1, "light"),
        (2, "dark"),
        (3, "sepia"),
    ]
