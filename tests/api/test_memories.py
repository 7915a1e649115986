from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from itertools import permutations

import pytest

import graphmem
from graphmem import Claim, Filter, Observation

JAN, FEB, MAR = (datetime(2025, month, 1, tzinfo=UTC) for month in (1, 2, 3))


def texts(client, **conditions):
    return [memory.text for memory in client.memories(filter=Filter(**conditions))]


def found(client, query, **options):
    return [hit.memory.text for hit in client.recall(query, **options).hits]


def test_every_option_comes_back_as_given(client):
    options = {
        "kind": "note",
        "key": "k",
        "title": "Title",
        "source": "chat",
        "speaker": "Noor",
        "thread": "t1",
        "author": "agent-1",
        "tags": ("b", "a"),
        "metadata": {"whole": 3, "real": 3.0, "nested": {"list": [None, True, "é"]}},
        "importance": 0.0,
        "trust": "untrusted",
        "occurred_at": JAN.replace(microsecond=7),
        "expires_at": datetime(2999, 1, 1, tzinfo=UTC),
    }
    stored = client.remember("  Kept\r\nverbatim 🙂 ", **options)
    memory = client.get(stored.id)
    assert (stored.outcome, stored.version, stored.warnings) == ("stored", 1, ())
    assert (memory.text, memory.namespace, memory.status) == ("  Kept\r\nverbatim 🙂 ", client.namespace, "active")
    assert {name: getattr(memory, name) for name in options} == options
    assert [type(memory.metadata[name]) for name in ("whole", "real")] == [int, float]


@pytest.mark.parametrize("when", [date(2025, 1, 1), "2025-01-01", "2025-01-01T09:00+09:00"])
def test_a_time_may_be_a_date_or_iso_text(client, when):
    assert client.get(client.remember("A note.", claims=[], occurred_at=when).id).occurred_at == JAN


def test_an_empty_namespace_answers_with_nothing(client):
    assert not (client.recall("anything").hits or client.traverse("anything").facts or client.suggest_merges())
    assert [*client.memories(), *client.facts(), *client.entities()] == []
    assert client.admin.reextract().memories == 0
    assert client.namespace not in client.admin.namespaces()


def test_status_counts_what_holds_now(client, state):
    state("ash owns api", at=JAN)
    state("elm owns api", at=FEB)
    status = client.admin.status()
    assert (status.namespace, status.memories, status.entities, status.facts) == (client.namespace, 2, 3, 1)
    assert status.embedder.endswith("all-MiniLM-L6-v2") and status.format_version >= 1 and status.version
    assert client.namespace in client.admin.namespaces()


def test_lists_go_on_past_one_page(client):
    claims = [[Claim(subject=f"svc-{n}", predicate="calls", object="hub")] for n in range(520)]
    results = client.remember_many(Observation(str(n), claims=each, occurred_at=JAN) for n, each in enumerate(claims))
    assert [memory.id for memory in client.memories()] == [result.id for result in results]
    assert texts(client) == [str(n) for n in range(520)]
    names = sorted(each[0].subject for each in claims)
    assert sorted(fact.subject for fact in client.facts()) == names
    assert sorted(entity.name for entity in client.entities("svc")) == names
    assert sorted(answer.entity for answer in client.impact("hub").answers) == names
    assert client.admin.reextract().memories == client.forget(everything=True).count == 520


def test_filters_narrow_lists_search_and_forgetting_alike(client):
    own = {"kind": "k", "source": "s", "author": "a", "thread": "t", "key": "y", "tags": ["x", "z"]}
    claim = Claim(subject="geo-cache", predicate="calls", object="tiles")
    client.remember("The wanted note.", **own, metadata={"n": 1}, occurred_at=FEB, claims=[claim])
    client.remember("The other note.", tags=["x"], metadata={"n": "1"}, occurred_at=JAN, claims=[])
    client.remember("The last note.", occurred_at=MAR, claims=[])
    more = [{"metadata": {"n": 1}}, {"since": FEB, "until": MAR}, {"entity": "Geo Cache"}]
    for conditions in [{name: value} for name, value in own.items()] + more:
        assert texts(client, **conditions) == ["The wanted note."]
        assert found(client, "note", filter=Filter(**conditions)) == ["The wanted note."]
        assert client.forget(filter=Filter(**conditions), dry_run=True).count == 1
    for conditions in ({"entity": "nobody"}, {"kind": "k", "source": "other"}, {"source": ""}):
        assert texts(client, **conditions) == found(client, "note", filter=Filter(**conditions)) == []
    assert len(texts(client)) == 3


def test_a_filter_does_not_starve_search(client):
    client.remember_many(Observation(f"Disk full on node {n}.", claims=[]) for n in range(60))
    client.remember("Lunch is at noon.", tags=["rare"], claims=[])
    assert found(client, "disk full", limit=1, filter=Filter(tags=["rare"])) == ["Lunch is at noon."]


def test_a_key_keeps_its_versions(client):
    first = client.remember("The port is 80.", key="port", if_version=0)
    second = client.remember("The port is 443.", key="port", if_version=1)
    assert (first.version, second.version, client.get(key="port").id) == (1, 2, second.id)
    assert texts(client, status="superseded") == ["The port is 80."]
    hits = client.recall("The port is 80.").hits
    assert [(hit.memory.id, hit.superseded) for hit in hits] == [(second.id, False), (first.id, True)]
    assert client.remember("The port is 443.", key="port").outcome == "duplicate"
    assert client.remember("The port is 80.", key="port").version == 3


def test_forgetting_the_current_version_brings_back_the_one_before(client):
    first, second = (client.remember(text, key="port", claims=[]).id for text in ("80", "443"))
    client.forget(second)
    assert client.get(key="port").id == first


def test_of_writers_who_read_one_version_only_one_wins(client):
    client.remember("start", key="k", claims=[])

    def attempt(n):
        try:
            return client.remember(f"writer {n}", key="k", if_version=1, claims=[]).outcome
        except graphmem.ConflictError as error:
            return error.reason

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(attempt, range(4))) == ["VERSION_MISMATCH"] * 3 + ["stored"]


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_the_version_that_occurred_last_is_current_in_any_arrival_order(client, order):
    values = [("blue", JAN), ("green", FEB), ("blue", MAR)]
    client.remember_many(Observation(values[n][0], key="k", occurred_at=values[n][1], claims=[]) for n in order)
    assert client.get(key="k").text == "blue"


def test_a_duplicate_is_a_sighting(client):
    results = [client.remember("Same words.", occurred_at=at, claims=[]) for at in (FEB, MAR, JAN)]
    assert [result.outcome for result in results] == ["stored", "duplicate", "duplicate"]
    (memory,) = client.memories()
    assert {result.id for result in results} == {memory.id}
    assert (memory.sightings, memory.occurred_at, memory.last_seen_at) == (3, JAN, MAR)


def test_the_same_words_from_another_speaker_are_no_duplicate(client):
    results = client.remember_many(Observation("I agree.", speaker=who) for who in ("Ana", "Ian", "Ana"))
    assert [result.outcome for result in results] == ["stored", "stored", "duplicate"]


def test_a_retry_with_a_request_id_changes_nothing(client):
    first, again = (client.remember("Once.", key="k", if_version=0, request_id="r1") for _ in range(2))
    assert first == again and client.get(first.id).sightings == 1
    with pytest.raises(graphmem.InvalidArgumentError, match="request_id"):
        client.remember("Something else.", request_id="r1")


def test_expiry_archives(client, state, held):
    id_ = state("api calls db", key="k", at=JAN, expires_at=FEB)
    assert texts(client) == found(client, "api calls db") == held() == list(client.entities()) == []
    assert client.get(id_).status == "archived"
    assert texts(client, status="archived") == ["api calls db."]
    with pytest.raises(graphmem.NotFoundError):
        client.get(key="k")


def test_saying_an_archived_memory_again_revives_it(client, state, held):
    state("api calls db", at=JAN, expires_at=FEB)
    assert held() == []
    state("api calls db")
    assert held() == ["api calls db"] and found(client, "api") == ["api calls db."]


def test_an_expired_key_is_free_without_a_read_in_between(client):
    client.remember("Lease of worker one.", key="lease", occurred_at=JAN, expires_at=FEB, claims=[])
    assert client.remember("Lease of worker two.", key="lease", if_version=0, claims=[]).outcome == "stored"


def test_what_has_expired_can_be_forgotten_without_a_read_in_between(client):
    client.remember("Old.", occurred_at=JAN, expires_at=FEB, claims=[])
    assert client.forget(filter=Filter(status="archived")).count == 1


def test_what_was_derived_is_forgotten_with_its_source(client):
    source = client.remember("Source.", claims=[]).id
    summary = client.remember("Summary.", derived_from=[source], claims=[]).id
    digest = client.remember("Digest.", derived_from=[summary], claims=[]).id
    client.remember("Apart.", claims=[])
    assert client.get(summary).derived_from == (source,)
    assert set(client.forget([source]).ids) == {source, summary, digest}
    assert texts(client) == found(client, "summary") == ["Apart."]


def test_forgetting_nothing_is_no_error(client):
    client.remember("Kept.", claims=[])
    assert client.forget([]).count == client.forget("no-such-id").count == 0
    assert texts(client) == ["Kept."]


def test_long_text_is_searchable_to_its_end(client):
    text = "The quarterly figures were reviewed. " * 150 + "Penguins huddle to survive the polar winter. " * 25
    client.remember_many(Observation(each, claims=[]) for each in (text, "The office is cold.", "Cats like warmth."))
    best = client.recall("How do antarctic birds stay alive?").hits[0]
    assert best.memory.text == text
    assert "Penguins" in client.recall("penguins").hits[0].snippet


def test_a_memory_holds_100_kb(client):
    text = "https://example.org/" + "a" * 100_000
    assert client.get(client.remember(text).id).text == text


def test_an_id_means_nothing_in_another_namespace(client):
    id_ = client.remember("Mine.", claims=[]).id
    other = client.with_namespace(f"{client.namespace}/child")
    assert other.forget(id_).count == other.forget(everything=True).count == 0
    with pytest.raises(graphmem.NotFoundError):
        other.get(id_)
    other.close()
    assert texts(client) == ["Mine."]
