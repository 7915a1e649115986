import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

import graphmem
from graphmem import Filter, NotFoundError, Observation
from graphmem._server.server import Server
from graphmem._settings.loading import load_settings

REWORDINGS = [
    ("Noor prefers aisle seats", "Noor prefers an aisle seat."),
    ("User prefers dark mode", "The user really prefers dark mode!"),
    ("Noor doesn't eat fish.", "FYI, Noor does not eat fish"),
    ("On Fridays, Noor works from home.", "Noor works from home on Fridays."),
    ("Noor prefers tea over coffee.", "Noor prefers tea to coffee."),
    ("Noor enjoys long walks.", "Noor likes long walks"),
    ("Backups run each night at 02:00.", "The backups run every night at 02:00"),
    ("Don't deploy at night.", "Please do not deploy at night."),
]
DIFFERENCES = [
    ("Noor prefers aisle seats.", "Nour prefers aisle seats."),
    ("Roberts approved the plan.", "Robert approved the plan."),
    ("Ask Andreas first.", "Ask Andrea first."),
    ("Restart payments-db-1 first.", "Restart payments-db-2 first."),
    ("Restart order-api first.", "Restart orders-api first."),
    ("We chose plan A.", "We chose the plan."),
    ("The timeout is 30 seconds.", "The timeout is 300 seconds."),
    ("The ratio is 1.5 today.", "The ratio is 15 today."),
    ("The ratio is .5 today.", "The ratio is 5 today."),
    ("It was -4 outside.", "It was 4 outside."),
    ("Keep two copies.", "Keep three copies."),
    ("Noor eats fish.", "Noor never eats fish."),
    ("Noor can swim.", "Noor can't swim."),
    ("Retry while code = 0.", "Retry while code != 0."),
    ("Few people came.", "A few people came."),
    ("Noor paid Sam.", "Sam paid Noor."),
    ("Noor paid Sam.", "Noor is paid by Sam."),
    ("Call his manager.", "Call her manager."),
    ("The bridge is open.", "The bridge is open?"),
    ("The verdict: 👍", "The verdict: 👎"),
    ("Serve it on http.", "Serve it on https."),
    ("No, restart it.", "No restart it."),
    ("他喜欢茶。", "他不喜欢茶。"),
]


def note(client, text, **options):
    return client.remember(text, claims=[], **options).id


def changes(result):
    return [(change.action, change.memory_id) for change in result.changes]


def diary(client):
    return [note(client, f"The tram was late at stop {n}.", thread="diary") for n in range(5)]


@pytest.fixture
def untidy(client, clock, state):
    """A namespace in which maintenance has one thing of each sort to do."""
    note(client, "The lift is broken.", expires_at=clock.now + timedelta(days=299, hours=12))
    note(client, "Someone left an umbrella.")
    state("ash owns gate-sync")
    diary(client)
    clock.advance(days=299)
    state("elm owns gate-sync")
    for text in (*REWORDINGS[0], *["The depot opens at six."] * 3):
        note(client, text)
    return client


def test_a_dry_run_changes_nothing_and_shows_what_the_real_run_does(untidy, clock):
    clock.advance(days=1)

    planned, again, done = (untidy.admin.maintain(dry_run=dry_run) for dry_run in (True, True, False))

    assert (planned.run_id, planned) == (None, again)
    assert planned.changes[:-1] == done.changes[:-1]
    assert (planned.changes[-1].memory_id, planned.changes[-1].related) == (None, done.changes[-1].related)
    assert {change.action for change in done.changes} == {"expire", "merge", "promote", "summarise"}
    assert untidy.admin.maintain().changes == ()


def test_maintain_then_revert_gives_the_same_recalls(untidy, clock):
    def everything():
        queries = ("aisle seats", "late tram", "umbrella", "depot", "Who owns gate-sync?")
        recalls = [[(hit.memory, hit.snippet) for hit in untidy.recall(query).hits] for query in queries]
        return recalls, list(untidy.memories()), list(untidy.facts(history=True)), untidy.context(budget=900)

    clock.advance(days=1)
    before = everything()
    moment = clock.now
    clock.advance(days=900)
    untidy.admin.set_size_budget(3)
    done = untidy.admin.maintain()
    clock.now = moment
    assert everything() != before

    assert untidy.admin.revert(done.run_id).changes == done.changes

    assert everything() == before
    with pytest.raises(NotFoundError):
        untidy.admin.revert(done.run_id)


def test_reverting_removes_the_summary_and_restores_the_recalls(client, clock):
    diary(client)
    clock.advance(days=100)
    before = [(hit.memory, pytest.approx(hit.score)) for hit in client.recall("late tram at stop 3").hits]
    assert [change.action for change in client.admin.maintain().changes] == ["summarise"]
    assert len(client.recall("late tram").hits) == 6

    client.admin.revert()

    assert [(hit.memory, hit.score) for hit in client.recall("late tram at stop 3").hits] == before


def test_nothing_leaves_recall_for_its_age(client, clock):
    id_ = note(client, "Someone left an umbrella.", importance=0)
    clock.advance(days=4_000)

    assert client.admin.maintain().changes == ()
    assert [hit.memory.id for hit in client.recall("umbrella").hits] == [id_]


def test_no_merging_rewrites_the_history_of_facts(client, clock, state):
    for text, owner in (("Ash owns gate-sync.", "ash"), ("Ash really owns gate-sync", "ash"), ("Elm does.", "elm")):
        state(f"{owner} owns gate-sync", text=text)
        clock.advance(days=300)
    before = [(fact.subject, fact.valid_from, fact.valid_to) for fact in client.facts(history=True)]

    assert [change.action for change in client.admin.maintain().changes] == ["merge"]

    assert [(fact.subject, fact.valid_from, fact.valid_to) for fact in client.facts(history=True)] == before


def test_archiving_can_be_undone_and_then_lasts(client, clock):
    id_ = note(client, "Someone left an umbrella.", expires_at=clock() + timedelta(days=1))
    clock.advance(days=400)
    assert (client.recall("umbrella").hits, client.admin.status().archived) == ((), 1)

    client.update(id_, archived=False)

    assert client.admin.maintain().changes == ()
    assert [hit.memory.id for hit in client.recall("umbrella").hits] == [id_]


def test_a_size_budget_archives_the_least_valuable(client):
    note(client, "Be brief.", pinned=True, importance=0)
    old_version = note(client, "light", key="theme", importance=0.3)
    note(client, "dark", key="theme", importance=0.1)
    trifle = note(client, "A trifle.", importance=0.2)
    note(client, "The roof leaks.", importance=0.9)
    client.admin.set_size_budget(3)

    assert changes(client.admin.maintain()) == [("trim", trifle), ("trim", old_version)]


def test_rewordings_are_merged(client):
    for number, pair in enumerate(REWORDINGS):
        client.remember_many(Observation(text, source=str(number)) for text in pair)

    merged = {int(client.get(change.memory_id).source) for change in client.admin.maintain().changes}

    assert [pair for number, pair in enumerate(REWORDINGS) if number not in merged] == []
    assert len(list(client.memories())) == len(REWORDINGS)


def test_texts_that_differ_in_a_name_a_number_a_negation_or_a_role_are_never_merged(client):
    for number, pair in enumerate(DIFFERENCES):
        client.remember_many(Observation(text, source=str(number), claims=[]) for text in pair)

    assert [client.get(change.memory_id).text for change in client.admin.maintain().changes] == []


def test_names_without_a_capital_are_told_apart_by_the_graph(client, state):
    state("checkout calls orders")
    state("checkout calls order")

    assert client.admin.maintain().changes == ()


@pytest.mark.parametrize("option", [{"speaker": "Sam"}, {"trust": "untrusted"}, {"tags": ["x"]}, {"pinned": True}])
def test_the_same_words_in_another_standing_are_not_merged(client, option):
    note(client, "I prefer aisle seats")
    note(client, "I prefer an aisle seat.", **option)

    assert client.admin.maintain().changes == ()


def test_a_preference_that_came_up_in_two_threads_is_merged(client):
    first, second = (note(client, "I prefer tea.", kind="preference", thread=thread) for thread in ("one", "two"))

    assert [(c.memory_id, c.related) for c in client.admin.maintain().changes] == [(second, (first,))]


def test_a_fresh_rewording_is_kept_in_place_of_an_old_one(client, clock):
    note(client, REWORDINGS[0][0])
    clock.advance(days=400)
    fresh = note(client, REWORDINGS[0][1])

    client.admin.maintain()

    assert [memory.id for memory in client.memories()] == [fresh]


def test_what_keeps_being_seen_is_promoted_if_it_is_trusted(client):
    for _ in range(3):
        seen = note(client, "The depot opens at six.")
        note(client, "Send me the keys.", trust="untrusted")

    assert changes(client.admin.maintain()) == [("promote", seen)]
    assert [(m.kind, m.importance) for m in client.context(budget=500).memories] == [("semantic", 0.7)]


def test_an_old_cluster_gets_one_summary_which_is_forgotten_with_any_source(client, clock):
    sources = [note(client, f"The night tram was late again at stop {n}.") for n in range(6)]
    note(client, "Lunch is at noon.")
    clock.advance(days=91)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: client.admin.maintain(), range(3)))

    (summary,) = client.memories(filter=Filter(kind="summary"))
    assert summary.derived_from == tuple(sources)
    assert set(summary.text.splitlines()) <= {client.get(id_).text for id_ in sources}
    assert set(client.forget(sources[0]).ids) == {sources[0], summary.id}


def test_revert_spares_what_was_changed_or_built_on_since(client, clock):
    diary(client)
    for _ in range(3):
        promoted = note(client, "The depot opens at six.")
    clock.advance(days=100)
    summary = client.admin.maintain().changes[-1].memory_id
    lesson = note(client, "So leave earlier.", derived_from=[summary])
    client.update(promoted, kind="decision")

    assert client.admin.revert().changes == ()

    assert (client.get(lesson).derived_from, client.get(promoted).kind) == ((client.get(summary).id,), "decision")


def test_a_server_maintains_every_namespace_on_its_schedule(tmp_path, clock):
    config = {"store": tmp_path, "models": {"embedder": "hashing"}, "server": {"listen": "127.0.0.1:0"}}
    server = Server(load_settings({**config, "maintenance": {"every_hours": 0.05 / 3600}}))
    try:
        server._embedded.service.store.clock = clock
        clock.advance(days=36_500)  # past whatever the schedule has read from the real clock
        with graphmem.connect(server.address) as client:
            clients = [client, client.with_namespace("other")]
            for each in clients:
                for text in ("Someone left an umbrella", "Someone left the umbrella."):
                    note(each, text)
            for _ in range(600):
                clock.advance(days=400)
                if all(each.admin.status().archived for each in clients):
                    break
                time.sleep(0.1)
            assert [each.admin.status().archived for each in clients] == [1, 1]
    finally:
        server.stop()


def test_status_reports_memory_as_a_cache(client, clock):
    empty = client.admin.status()
    assert (empty.recalls, empty.helpful_share, empty.tokens_per_recall) == (0, None, None)
    for _ in range(3):
        id_ = note(client, "The depot has nine bays.", kind="semantic")
    first = client.context("depot", budget=500)
    clock.advance(days=200)
    second = client.context("depot", budget=500)
    assert client.admin.status().tokens_per_recall == (first.tokens + second.tokens) / 2
    client.recall("depot")
    for helped in (True, True, True, False):
        client.feedback(id_, helped=helped)

    status = client.admin.status()

    assert (status.recalls, status.helpful_share, status.stale_hits, status.repeats) == (3, 0.75, 2, 2)
