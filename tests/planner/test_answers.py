from graphmem._core.graph import Period
from graphmem._read.planner import connection_query, impact_query


def paths(outcome):
    return {found.entity.name: [(e.subject.name, e.object.name) for e in found.path] for found in outcome.answers}


def impact(graph, name, cap=1000):
    return graph.run(impact_query(graph.entity(name), Period.instant(graph.now)), cap)


def test_each_answer_carries_its_path_from_the_entity_asked_about(world):
    fares = world("fare-rules, depends_on, geo-cache\nticket-web, calls, fare-rules", {})
    outcome = fares.run(fares.read("Which services are affected by a change to geo-cache?").query)
    assert paths(outcome) == {
        "fare-rules": [("fare-rules", "geo-cache")],
        "ticket-web": [("fare-rules", "geo-cache"), ("ticket-web", "fare-rules")],
    }
    assert (outcome.truncated, outcome.note) == (False, None)
    assert "geo-cache" in outcome.steps[0]


def test_a_cycle_ends_with_shortest_paths_and_without_the_start(world):
    ring = world("b, calls, a\nc, calls, b\na, calls, c\nd, calls, c\nd, calls, a", {})
    assert paths(impact(ring, "a")) == {"b": [("b", "a")], "d": [("d", "a")], "c": [("b", "a"), ("c", "b")]}


def test_the_cap_keeps_the_nearest_and_says_that_it_cut(world):
    hub = world("\n".join(f"s{n}, calls, hub\nfar{n}, calls, s{n}" for n in range(5)), {})
    assert not impact(hub, "hub", cap=10).truncated
    assert hub.lookups == 3
    cut = impact(hub, "hub", cap=5)
    assert cut.truncated
    assert list(paths(cut)) == ["s0", "s1", "s2", "s3", "s4"]


def test_the_order_of_facts_changes_no_path(world):
    facts = ["b, calls, a", "c, calls, a", "d, calls, b", "d, calls, c"]
    assert paths(impact(world("\n".join(facts), {}), "a")) == paths(impact(world("\n".join(facts[::-1]), {}), "a"))


def test_a_path_over_a_period_holds_at_one_moment(world):
    facts = """
        mid-1, calls, base-1, 2026-03-01, 2026-03-10
        top-1, calls, mid-1, 2026-03-20
        top-2, calls, mid-1, 2026-03-05
    """
    assert world(facts, {}).ask("What depended on base-1 in March, directly or indirectly?") == {"mid-1", "top-2"}


def test_a_longer_path_counts_when_only_it_holds_at_the_right_moment(world):
    facts = """
        mid-1, calls, base-1, 2026-03-01, 2026-03-10
        side-1, calls, base-1
        mid-1, calls, side-1, 2026-03-15
        top-1, calls, mid-1, 2026-03-20
    """
    assert "top-1" in world(facts, {}).ask("What depended on base-1 in March, directly or indirectly?")


def test_a_connection_follows_facts_in_either_direction(cinema):
    query = connection_query(cinema.entity("Kofi Mensah"), cinema.entity("film-db"), Period.instant(cinema.now))
    assert paths(cinema.run(query)) == {
        "film-db": [("Kofi Mensah", "Booth"), ("Booth", "Projector"), ("Projector", "film-db")]
    }


def test_an_unrecorded_fact_is_told_from_an_unknown_entity(cinema):
    outcome = cinema.run(cinema.read("Who owned seat-map in March 2025?").query)
    assert outcome.answers == ()
    assert "seat-map is known" in outcome.note
    assert "2025-03-01" in outcome.note
