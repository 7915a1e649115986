from itertools import pairwise

import pytest

from graphmem import Claim, Filter


def names(subgraph):
    return sorted(entity.name for entity in subgraph.entities)


def depths(recall):
    return {answer.entity: len(answer.path) for answer in recall.answers}


def test_a_change_reaches_services_two_facts_away(client):
    client.remember("fare-rules depends on geo-cache.")
    client.remember("ticket-web calls fare-rules.")
    result = client.recall("Which services are affected by a change to geo-cache?", limit=1)
    assert depths(result) == {"fare-rules": 1, "ticket-web": 2}
    assert (result.plan.strategy, len(result.hits), result.truncated) == ("graph", 1, False)
    longest = max(result.answers, key=lambda answer: len(answer.path))
    sentences = [fact.evidence[0].sentence for fact in longest.path]
    assert sentences == ["fare-rules depends on geo-cache.", "ticket-web calls fare-rules."]


@pytest.mark.parametrize(("strategy", "answers"), [("graph", 1), ("hybrid", 1), ("semantic", 0)])
def test_a_strategy_can_be_forced_and_scores_explained(client, state, strategy, answers):
    state("ticket-web calls fare-rules")
    result = client.recall("What calls fare-rules?", strategy=strategy, explain=True)
    assert (result.plan.strategy, len(result.answers)) == (strategy, answers) and result.plan.why
    (hit,) = result.hits
    assert sum(hit.signals.values()) == pytest.approx(hit.score)
    assert client.recall("What calls fare-rules?", strategy=strategy).hits[0].signals == {}


def test_a_filter_narrows_graph_answers(client, state):
    state("ticket-web calls fare-rules", tags=["prod"])
    state("test-rig calls fare-rules")
    assert depths(client.recall("What calls fare-rules?", filter=Filter(tags=["prod"]))) == {"ticket-web": 1}


def test_narrower_predicates_count_as_depends_on(client, state, held):
    state("api calls auth", "api reads_from db", "api runs_on box")
    assert held(predicate="depends_on") == ["api calls auth", "api reads_from db"]
    assert held(subject="API", predicate="calls") == held(object="auth") == ["api calls auth"]
    assert held(subject="nobody") == held(predicate="unheard_of") == []
    assert names(client.traverse("api", predicates=["depends_on"])) == ["api", "auth", "db"]


def test_traversal_keeps_to_its_hops_and_direction(client, state):
    state(*(f"n{a} calls n{b}" for a, b in pairwise(range(7))))
    assert names(client.traverse("n0")) == ["n0", "n1", "n2", "n3"]
    assert names(client.traverse("n3", hops=1)) == ["n3", "n4"]
    assert names(client.traverse("n3", hops=2, direction="in")) == ["n1", "n2", "n3"]
    assert names(client.traverse("n3", hops=1, direction="both")) == ["n2", "n3", "n4"]
    assert names(client.traverse("unknown")) == []


def test_cycles_are_walked_once(client, state):
    state("api calls auth", "auth calls db", "db calls api")
    subgraph = client.traverse("api", hops=50, direction="both")
    assert (len(subgraph.entities), len(subgraph.facts), subgraph.truncated) == (3, 3, False)
    assert depths(client.impact("api")) == {"db": 1, "auth": 2}


def test_a_cap_is_reported(client, state, monkeypatch):
    monkeypatch.setattr("graphmem._wire.limits.ANSWERS", 3)
    state(*(f"n{n} calls hub" for n in range(3)))
    assert not client.impact("hub").truncated and not client.traverse("hub", direction="in").truncated
    state("n3 calls hub")
    assert client.impact("hub").truncated and client.traverse("hub", direction="in").truncated


def test_an_outage_takes_down_what_runs_on_a_host_but_not_its_owner(client, state):
    state("db runs_on box", "api reads_from db", "ash owns api", "db calls backup")
    assert depths(client.impact("box")) == {"db": 1, "api": 2}


def test_path_is_a_shortest_one_in_either_direction(client, state):
    state("web calls api", "api calls auth", "auth calls db", "web calls cache", "db calls cache", "far calls away")
    assert depths(client.path("web", "db")) == {"db": 2}
    assert client.path("web", "far").answers == ()


def test_an_unknown_name_gets_suggestions_and_no_answers(client, state):
    state("ticket-web calls fare-rules")
    for result in (client.impact("fare-rulez"), client.path("ticket-web", "fare-rulez")):
        assert (result.answers, result.unknown, result.suggestions) == ((), ("fare-rulez",), ("fare-rules",))


def test_entities_are_found_by_part_of_a_name_and_by_type(client):
    claim = Claim(subject="geo-api", predicate="calls", object="geo", subject_type="service", object_type="robot")
    client.remember("A call.", claims=[claim])
    assert [(entity.name, entity.type) for entity in client.entities("geo")] == [
        ("geo", "robot"),
        ("geo-api", "service"),
    ]
    assert [entity.name for entity in client.entities("geo", type="service")] == ["geo-api"]
    assert list(client.entities("%")) == []


def test_explicit_claims_take_the_place_of_extraction_for_good(client, state, held):
    state("api calls db", text="ticket-web calls fare-rules.")
    client.remember("fare-rules depends on geo-cache.", claims=[])
    report = client.admin.reextract()
    assert (report.memories, report.facts_before, report.facts_after) == (2, 1, 1)
    assert held() == ["api calls db"]
