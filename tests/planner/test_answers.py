"""Path queries, with no model between the query and its answer."""

import pytest

import graphmem

DEPENDANTS = {"predicates": ["depends_on"], "direction": "in", "repeat": True}
OWNER = {"predicates": ["owns"], "direction": "in"}
MARCH = {"since": "2026-03-01", "until": "2026-04-01"}


def paths(found):
    return {answer.entity: [(fact.subject, fact.object) for fact in answer.path] for answer in found.answers}


def test_a_cycle_ends_with_shortest_paths_and_without_the_start(world):
    ring = world("b1, calls, a1\nc1, calls, b1\na1, calls, c1\nd1, calls, c1\nd1, calls, a1", {})
    assert paths(ring.client.impact("a1")) == {
        "b1": [("b1", "a1")],
        "d1": [("d1", "a1")],
        "c1": [("b1", "a1"), ("c1", "b1")],
    }


def test_the_cap_keeps_the_nearest_and_says_that_it_cut(world, monkeypatch):
    hub = world("\n".join(f"s{n}, calls, hub\nfar{n}, calls, s{n}" for n in range(5)), {})
    assert not hub.client.impact("hub").truncated
    monkeypatch.setattr(graphmem._wire.limits, "ANSWERS", 5)
    cut = hub.client.impact("hub")
    assert cut.truncated and list(paths(cut)) == ["s0", "s1", "s2", "s3", "s4"]


def test_the_order_of_facts_changes_no_path(world):
    facts = ["b1, calls, a1", "c1, calls, a1", "d1, calls, b1", "d1, calls, c1"]
    first, second = (paths(world("\n".join(each), {}).client.impact("a1")) for each in (facts, facts[::-1]))
    assert first == second


def test_a_path_over_a_period_holds_at_one_moment(world):
    facts = """
        mid-1, calls, base-1, 2026-03-01, 2026-03-10
        top-1, calls, mid-1, 2026-03-20
        top-2, calls, mid-1, 2026-03-05
    """
    assert world(facts, {}).run("base-1", DEPENDANTS, **MARCH) == {"mid-1", "top-2"}
    longer = facts + "side-1, calls, base-1\nmid-1, calls, side-1, 2026-03-15"
    assert "top-1" in world(longer, {}).run("base-1", DEPENDANTS, **MARCH)


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ({}, {"Front of House"}),
        ({"when": "previous"}, {"Booth"}),
        ({"when": "former"}, {"Booth", "Concessions"}),
        ({"when": "first"}, {"Concessions"}),
        ({"when": "ever"}, {"Booth", "Concessions", "Front of House"}),
        ({"when": "next"}, set()),
        ({"when": "before", "relative_to": "Booth"}, {"Concessions"}),
        ({"when": "after", "relative_to": "Concessions"}, {"Booth"}),
    ],
)
def test_a_step_chooses_its_time(cinema, when, expected):
    assert cinema.run("seat-map", OWNER | when) == expected


def test_a_connection_follows_facts_in_either_direction(cinema):
    assert paths(cinema.client.path("Kofi", "film-db")) == {
        "film-db": [("Kofi Mensah", "Booth"), ("Booth", "Projector"), ("Projector", "film-db")]
    }


def test_routes_meet(cinema):
    routes = [
        {"start": ["Booth"], "steps": [{"predicates": ["owns"]}]},
        {"start": ["rack-1"], "steps": [{"predicates": ["runs_on"], "direction": "in"}]},
    ]
    assert paths(cinema.client.query({"routes": routes})) == {
        "Projector": [("Booth", "Projector"), ("Projector", "rack-1")]
    }


def test_a_type_is_listed_and_counted_by_what_it_lacks(cinema):
    found = cinema.client.query({"type": "service", "lacking": OWNER, "counts": True})
    assert (list(paths(found)), found.count) == (["Usher"], 1)


@pytest.mark.parametrize(
    ("step", "target", "verdict"),
    [(OWNER, "Booth", "yes"), (OWNER, "Concessions", "no"), ({"predicates": ["calls"]}, "seat-map", "not recorded")],
)
def test_a_no_needs_a_fact_that_rules_it_out(cinema, step, target, verdict):
    found = cinema.client.query({"routes": [{"start": ["Projector"], "steps": [step]}], "targets": [target]})
    assert (found.verdict, bool(found.answers)) == (verdict, verdict == "yes")


def test_a_writer_is_told_from_a_reader_and_from_a_mere_dependant(world):
    shop = world("a-api, writes_to, pot-db\nb-api, reads_from, pot-db\nc-api, depends_on, pot-db", {})
    step = {"predicates": ["writes_to"], "direction": "in"}
    found = shop.client.query({"routes": [{"start": ["pot-db"], "steps": [step]}]})
    assert list(paths(found)) == ["a-api"] and "c-api" in found.note


def test_the_schema_has_counts_and_examples(cinema):
    schema = cinema.client.schema()
    (hosted,) = (each for each in schema.relations if each.predicate == "runs_on")
    assert (hosted.subject_type, hosted.object_type, hosted.facts, schema.types["host"]) == ("service", "host", 3, 2)
    assert hosted.example[1].startswith("rack-")


@pytest.mark.parametrize(
    "query",
    [
        {},
        {"routes": [{"start": [], "steps": [OWNER]}]},
        {"routes": [{"start": ["Booth"], "steps": [{"direction": "up"}]}]},
        {"routes": [{"start": ["Booth"], "steps": [{"when": "before"}]}]},
        {"rutes": []},
    ],
)
def test_a_bad_query_is_refused(cinema, query):
    with pytest.raises(graphmem.InvalidArgumentError):
        cinema.client.query(query)


def test_a_plan_can_be_corrected_and_sent_back(client):
    client.remember("seat-map writes to film-db. Team Booth owns film-db.")
    planned = client.plan("What does seat-map write to?").query
    assert list(paths(client.query(planned))) == ["film-db"]
    (route,) = planned.routes
    longer = graphmem.Route(start=route.start, steps=[*route.steps, graphmem.Step(**OWNER)])
    assert list(paths(client.query(graphmem.PathQuery(routes=[longer])))) == ["Team Booth"]
