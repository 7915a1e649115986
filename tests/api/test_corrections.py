import pytest

import graphmem

JAN, FEB, MAR = (f"2025-0{month}-01" for month in range(1, 4))


def test_an_alias_joins_timelines_and_undoing_it_parts_them(client, state, held):
    state("ash owns pg-main", at=JAN)
    state("elm owns orders-db", at=FEB)
    before = list(client.facts(history=True))
    client.alias("pg-main", of="orders-db")
    assert held(object="pg-main") == held(object="orders-db") == ["elm owns orders-db"]
    assert [(entity.name, entity.aliases) for entity in client.entities("pg-main")] == [("orders-db", ("pg-main",))]
    client.alias("pg-main", of=None)
    assert list(client.facts(history=True)) == before


def test_an_alias_may_come_before_the_text(client, state, held):
    client.alias("pg-main", of="orders-db")
    state("api calls pg-main")
    assert held() == ["api calls orders-db"]


def test_aliases_chain_but_never_loop(client, state, held):
    state("api calls one", "web calls three")
    client.alias("one", of="two")
    client.alias("two", of="three")
    assert held() == ["api calls three", "web calls three"]
    with pytest.raises(graphmem.InvalidArgumentError, match="already an alias"):
        client.alias("three", of="one")


def test_an_alias_can_be_pointed_elsewhere(client, state, held):
    state("api calls main")
    client.alias("main", of="orders-db")
    client.alias("main", of="users-db")
    assert held() == ["api calls users-db"]


def test_an_alias_learnt_from_text_can_be_undone(client, held):
    client.remember("fare-rules, also known as price-engine, depends on geo-cache.")
    client.remember("ticket-web calls price-engine.")
    assert held(subject="ticket-web") == ["ticket-web calls fare-rules"]
    client.alias("price-engine", of=None)
    client.admin.reextract()
    assert held(subject="ticket-web") == ["ticket-web calls price-engine"]


def test_retracting_a_wrong_owner_reopens_the_right_one(client, state, held, history):
    state("ash owns api", at=JAN)
    wrong = state("elm owns api", at=FEB)
    assert [fact.subject for fact in client.retract("elm", "owns", "api")] == ["elm"]
    assert history() == [("ash", JAN, None)] and client.get(wrong).status == "active"
    assert [fact.subject for fact in client.retract("elm", "owns", "api", undo=True)] == ["elm"]
    assert held() == ["elm owns api"]


def test_a_retraction_covers_narrower_predicates_but_not_later_news(client, state, held):
    state("api calls db", at=JAN)
    client.retract("api", "depends_on", "db")
    assert held(history=True) == []
    state("api calls db", text="As of today api calls db.", at=MAR)
    assert (held(as_of=FEB), held()) == ([], ["api calls db"])


def test_a_retraction_follows_a_later_alias(client, state, held):
    state("api calls pg-main")
    client.retract("api", "calls", "pg-main")
    client.alias("pg-main", of="orders-db")
    assert held() == []


def test_undoing_an_alias_frees_what_a_retraction_reached_through_it(client, state, held):
    state("api calls pg-main")
    state("api calls orders-db")
    client.alias("pg-main", of="orders-db")
    client.retract("api", "calls", "pg-main")
    client.alias("pg-main", of=None)
    assert held() == ["api calls orders-db"]


def test_corrections_survive_ingesting_again_and_reextraction(client, write, held):
    text = "ticket-web calls fare-rules. ticket-web depends on geo-cache."
    client.ingest(write("a.md", text), occurred_at=JAN)
    client.retract("ticket-web", "depends_on", "geo-cache")
    client.alias("fare-rules", of="price-engine")
    client.ingest(write("a.md", f"{text} Nothing else matters."), occurred_at=FEB)
    assert held(history=True) == ["ticket-web calls price-engine"]
    client.admin.reextract()
    assert held(history=True) == ["ticket-web calls price-engine"]


def test_forgetting_everything_takes_the_corrections_too(client, state, held):
    state("api calls pg-main")
    client.alias("pg-main", of="orders-db")
    client.forget(everything=True)
    state("api calls pg-main")
    assert held() == ["api calls pg-main"]


def test_merges_are_suggested_and_never_applied(client, state, held):
    state("billing calls postgres", "billing-service calls postgresql", "payments-db-1 calls payments-db-2")
    pairs = {(each.name, each.of) for each in client.suggest_merges()}
    assert pairs == {("billing", "billing-service"), ("postgres", "postgresql")}
    assert len(list(client.entities())) == 6
    client.alias("postgres", of="postgresql")
    assert [each.name for each in client.suggest_merges()] == ["billing"]


def test_generic_names_are_not_suggested_as_one(client, state):
    state("app calls database", "server calls cluster")
    assert client.suggest_merges() == []


def test_a_retraction_survives_a_replay_of_the_same_observation(client, state, held):
    state("api calls db", at=JAN)
    client.retract("api", "calls", "db")
    state("api calls db")
    assert held(history=True) == []
