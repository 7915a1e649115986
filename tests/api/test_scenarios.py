"""Failures that users of other memory systems reported, with real extraction."""

import time
from datetime import UTC, datetime

import pytest

from graphmem import Observation


def counts(client):
    status = client.admin.status()
    return status.memories, status.documents, status.entities, status.facts


def test_numbers_and_first_names_tell_entities_apart_singly_and_in_a_batch(client):
    texts = [
        "Rack 214 is located in Oslo.",
        "Rack 215 is located in Porto.",
        "Dr Ana Moreau lives in Oslo.",
        "Dr Ian Moreau lives in Porto.",
    ]
    singly = client.with_namespace(f"{client.namespace}/singly")
    client.remember_many(map(Observation, texts))
    for text in texts:
        singly.remember(text)
    for each in (client, singly):
        places = sorted((fact.subject.removeprefix("Dr "), fact.object) for fact in each.facts())
        assert places == [("Ana Moreau", "Oslo"), ("Ian Moreau", "Porto"), ("Rack 214", "Oslo"), ("Rack 215", "Porto")]


def test_a_person_and_a_place_may_share_a_name(client):
    texts = ["Jordan approved my leave.", "We opened a warehouse in Jordan."]
    client.remember_many(map(Observation, texts))
    assert {hit.memory.text for hit in client.recall("Jordan").hits} == set(texts)
    assert [fact for fact in client.facts() if "person" in (fact.subject_type, fact.object_type)] == []


def test_two_names_declared_the_same_share_their_facts_until_undone(client, held):
    client.remember("Mira Holt works for Halden Freight.")
    client.remember("Omar Reyes works for HF Logistics.")
    client.alias("HF Logistics", of="Halden Freight")
    assert held(object="HF Logistics") == held(object="Halden Freight") and len(held(object="HF Logistics")) == 2
    client.alias("HF Logistics", of=None)
    assert held(object="HF Logistics") == ["Omar Reyes works_for HF Logistics"]
    assert held(object="Halden Freight") == ["Mira Holt works_for Halden Freight"]


def test_a_second_role_does_not_end_the_first(client, held):
    client.remember("Mira works at Corvid.", occurred_at="2025-01-01")
    client.remember("Mira manages Corvid's wiki.", occurred_at="2025-02-01")
    assert "Mira works_for Corvid" in held() and held() == held(history=True)
    assert [hit.superseded for hit in client.recall("Mira").hits] == [False, False]


@pytest.mark.parametrize("strategy", ["auto", "semantic", "hybrid"])
def test_last_years_owner_is_marked_and_ranks_lower(client, strategy):
    old = client.remember("Team Ash owns ledger-api.", occurred_at="2025-01-10").id
    new = client.remember("ledger-api is now owned by Team Elm.", occurred_at="2025-06-10").id
    now, march = (client.recall("Who owns ledger-api?", strategy=strategy, as_of=at) for at in (None, "2025-03-01"))
    assert [(hit.memory.id, hit.superseded) for hit in now.hits] == [(new, False), (old, True)]
    assert (march.hits[0].memory.id, march.hits[0].superseded) == (old, False)
    if strategy != "semantic":
        assert [[answer.entity for answer in each.answers] for each in (now, march)] == [["Team Elm"], ["Team Ash"]]


@pytest.fixture
def set_time_zone(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("This system cannot change its time zone.")
    yield lambda name: (monkeypatch.setenv("TZ", name), time.tzset())
    monkeypatch.undo()
    time.tzset()


def test_the_local_time_zone_changes_no_instant(client, set_time_zone):
    set_time_zone("PST8")
    id_ = client.remember("ticket-web calls fare-rules.", occurred_at="2025-02-01T01:30Z").id
    for zone in ("PST8", "JST-9"):
        set_time_zone(zone)
        hit = client.recall("ticket-web").hits[0]
        seen = {client.get(id_).occurred_at, hit.memory.occurred_at, next(client.facts()).valid_from}
        assert seen == {datetime(2025, 2, 1, 1, 30, tzinfo=UTC)}
        assert list(client.facts(as_of="2025-02-01T01:29")) == []


def test_adding_and_then_forgetting_returns_every_count(client):
    client.remember("fare-rules depends on geo-cache.")
    before = counts(client), list(client.entities()), client.recall("What is slow?")
    id_ = client.remember("kiosk-ui calls print-spooler.").id
    assert len(list(client.entities())) == len(before[1]) + 2
    client.recall("What calls print-spooler?", strategy="hybrid")
    client.forget(id_)
    assert (counts(client), list(client.entities()), client.recall("What is slow?")) == before


def test_one_namespace_does_not_depend_on_another(client):
    def seen():
        questions = ("Who owns Project Heron?", "Heron launch")
        return counts(client), list(client.facts()), [client.recall(question) for question in questions]

    client.remember_many(map(Observation, ["Team Ash owns Project Heron.", "The Heron launch went well."]))
    before = seen()
    other = client.with_namespace(f"{client.namespace}/other")
    other.remember_many(map(Observation, ["Team Elm owns Project Heron.", "Heron Heron launch launch."]))
    other.alias("Team Ash", of="Team Oak")
    other.recall("Heron launch")
    assert seen() == before
