"""Results that could mislead."""

import pytest

import graphmem
from graphmem import Claim, Filter, explore


def owners(client):
    return {(fact.subject, fact.object) for fact in client.facts(predicate="owns")}


def test_a_team_and_the_service_that_it_is_named_after_are_two_entities(client, tmp_path):
    (tmp_path / "owners.csv").write_text("service,owner\nglazing,Team Glazing\nfiring,firing-team\n")
    client.ingest(tmp_path)
    client.remember("Stated.", claims=[Claim(subject="Team Packing", predicate="owns", object="packing")])
    assert owners(client) == {("Team Glazing", "glazing"), ("firing-team", "firing"), ("Team Packing", "packing")}


def test_a_cell_is_read_as_a_person_would_read_it(client, tmp_path):
    (tmp_path / "owners.csv").write_text("service,owner\na-api,#N/A\nb-api,Pots &amp; Pans\nc-api,**Team Clay**\n")
    client.ingest(tmp_path)
    assert owners(client) == {("Pots & Pans", "b-api"), ("Team Clay", "c-api")}


def test_a_block_holds_a_command_as_it_was_stored(client):
    client.remember(command := "make build && ./run <input 2>&1", pinned=True)
    assert command in client.context(budget=300).text


def test_nothing_is_padded(client):
    client.remember("To restart glaze-api: drain it, restart it, watch its health.", kind="procedure")
    assert client.skills("knit a scarf") == [] and client.context("knit a scarf", budget=500).text == ""
    exact, loose = (client.skills(task)[0].score for task in ("restart glaze-api", "restart clay-api"))
    assert exact > loose


def test_as_of_gives_only_what_had_happened(client):
    client.remember("The kiln was lit.", occurred_at="2026-01-01")
    client.remember("The kiln cracked.", occurred_at="2026-03-01")
    assert [hit.memory.text for hit in client.recall("kiln", as_of="2026-02-01").hits] == ["The kiln was lit."]


def test_a_retraction_is_marked_listed_and_audited(client):
    client.remember("shop-web calls glaze-api.")
    client.retract("shop-web", "calls", "glaze-api")
    assert client.retractions() == [graphmem.Retraction(subject="shop-web", predicate="calls", object="glaze-api")]
    assert client.recall("glaze-api").hits[0].retracted == ("shop-web calls glaze-api.",)
    assert "retracted" in client.context("glaze-api", budget=500).text
    assert "shop-web calls glaze-api" in [entry.fact for entry in client.admin.audit()]


def test_a_filter_compares_numbers_by_value_and_refuses_unknown_operators(client):
    client.remember("Five pots.", metadata={"pots": 5})
    assert len(list(client.memories(filter=Filter(metadata={"pots": 5.0})))) == 1
    with pytest.raises(graphmem.InvalidArgumentError):
        list(client.memories(filter=Filter(metadata={"pots": {"$regex": "5"}})))


def test_cypher_to_any_depth_is_refused_with_a_query_that_works(embedded):
    ring = [Claim(subject=f"s{n}", predicate="calls", object=f"s{(n + 1) % 45}") for n in range(45)]
    embedded.remember("A ring.", claims=ring)
    query = "MATCH ({{name: 's0'}})-[:DEPENDS_ON{}]->(b) RETURN DISTINCT b.name"
    with pytest.raises(graphmem.InvalidArgumentError, match="SHORTEST"):
        explore.cypher(embedded, query.format("*"))
    assert len(explore.cypher(embedded, query.format("* SHORTEST"))) == 44
