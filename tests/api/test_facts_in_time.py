"""How claims fold into facts."""

import pytest

from graphmem import Claim, Observation

JAN, FEB, MAR, APR = (f"2025-0{month}-01" for month in range(1, 5))


def test_another_owner_ends_the_earlier_one(client, state, held, history):
    state("ash owns api", at=JAN)
    ender = state("elm owns api", at=MAR)
    assert history() == [("ash", JAN, MAR), ("elm", MAR, None)]
    assert held() == held(as_of=MAR) == ["elm owns api"]
    assert held(as_of=JAN) == held(as_of=FEB, history=True) == ["ash owns api"]
    assert held(as_of="2024-12-31") == []
    assert [each.memory_id for each in next(client.facts(as_of=FEB)).ended_by] == [ender]


def test_predicates_are_many_valued_unless_declared(state, held):
    for at, statement in ((JAN, "api calls db"), (FEB, "api calls cache"), (JAN, "a likes b"), (FEB, "a likes c")):
        state(statement, at=at)
    assert len(held()) == 4


def test_several_values_in_one_statement_all_hold(client, state, history):
    state("ash owns api", "elm owns api", at=JAN)
    assert not any(fact.contested for fact in client.facts())
    state("oak owns api", at=FEB)
    assert sorted(history()) == [("ash", JAN, FEB), ("elm", JAN, FEB), ("oak", FEB, None)]


def test_no_longer_ends_a_fact(client, history):
    client.remember("ticket-web calls fare-rules.", occurred_at=JAN)
    client.remember("ticket-web no longer calls fare-rules.", occurred_at=MAR)
    assert history() == [("ticket-web", JAN, MAR)]


def test_a_move_ends_one_fact_and_opens_another(client, held):
    client.remember("fare-rules runs on node-1.", occurred_at=JAN)
    client.remember("fare-rules moved from node-1 to node-2.", occurred_at=MAR)
    assert (held(as_of=FEB), held()) == (["fare-rules runs_on node-1"], ["fare-rules runs_on node-2"])


def test_plans_and_questions_make_no_facts(client, held):
    texts = ["We might make ticket-web call fare-rules.", "Does ticket-web depend on geo-cache?"]
    client.remember_many(map(Observation, texts))
    assert held(history=True) == []


def test_a_decided_change_holds_from_its_date(state, held):
    state("ash owns api", at=JAN)
    state("elm owns api", at=FEB, valid_from="2999-01-01")
    assert (held(), held(as_of="2999-01-01")) == (["ash owns api"], ["elm owns api"])


def test_a_claim_may_state_its_end(state, history):
    state("api calls db", at=APR, valid_from=JAN, valid_to=FEB)
    state("web calls db", at=APR, valid_to=MAR)
    assert history() == [("web", None, MAR), ("api", JAN, FEB)]


def test_an_older_statement_that_arrives_late_slots_in(state, history):
    for owner, at in (("oak", MAR), ("ash", JAN), ("elm", FEB)):
        state(f"{owner} owns api", at=at)
    assert history() == [("ash", JAN, FEB), ("elm", FEB, MAR), ("oak", MAR, None)]


def test_going_back_in_the_same_words_is_current(client, state, history):
    for owner, at in (("ash", JAN), ("elm", FEB), ("ash", MAR)):
        state(f"{owner} owns api", at=at)
    assert history() == [("ash", JAN, FEB), ("elm", FEB, MAR), ("ash", MAR, None)]
    hits = client.recall("owns api", strategy="semantic").hits
    assert [(hit.memory.text, hit.superseded) for hit in hits] == [("ash owns api.", False), ("elm owns api.", True)]


@pytest.mark.parametrize("owners", [("ash", "elm"), ("elm", "ash")])
def test_undated_statements_in_a_batch_follow_one_another(client, owners):
    client.remember_many(
        Observation(f"{owner} owns api.", claims=[Claim(subject=owner, predicate="owns", object="api")])
        for owner in owners
    )
    assert [(fact.subject, fact.contested) for fact in client.facts()] == [(owners[-1], False)]


def test_forgetting_the_superseding_memory_reopens_the_older_fact(client, state, held, history):
    state("ash owns api", at=JAN)
    newer = state("elm owns api", at=FEB)
    preview = client.forget(newer, dry_run=True)
    assert held() == ["elm owns api"]
    assert client.forget(newer) == preview
    assert [(fact.subject, fact.valid_to) for fact in preview.restored] == [("ash", None)]
    assert history() == [("ash", JAN, None)]
    assert [fact.subject for fact in client.traverse("api", direction="in").facts] == ["ash"]


def test_expiry_of_the_superseding_memory_leaves_the_older_fact_closed(state, held, history):
    state("ash owns api", at=JAN)
    state("elm owns api", at=FEB, expires_at=MAR)
    assert held() == [] and history(subject="ash") == [("ash", JAN, FEB)]


def test_a_fact_outlives_one_of_its_sources(client, state):
    first, second = (state("api calls db", source=source) for source in ("wiki", "chat"))
    assert [each.memory_id for each in next(client.facts()).evidence] == [first, second]
    client.forget(first)
    assert [(each.source, each.sentence) for each in next(client.facts()).evidence] == [("chat", "api calls db.")]


def test_an_untrusted_claim_never_closes_a_trusted_one(client, state, history):
    state("ash owns api", at=JAN)
    state("elm owns api", at=FEB, trust="untrusted")
    state("ash owns api", at=FEB, valid_to=MAR, trust="untrusted")
    assert history() == [("ash", JAN, None)]
    assert next(client.facts()).contested


@pytest.mark.parametrize("owners", [("ash", "elm"), ("elm", "ash")])
def test_sources_that_disagree_at_one_time_have_one_contested_winner(client, state, owners):
    for owner in owners:
        state(f"{owner} owns api", at=JAN)
    assert [(fact.subject, fact.contested) for fact in client.facts()] == [("elm", True)]


def test_a_new_version_of_a_key_ends_the_claims_that_it_drops(state, history):
    state("api calls db", "web calls db", key="k", at=JAN)
    state("api calls db", key="k", at=FEB)
    assert sorted(history()) == [("api", JAN, None), ("web", JAN, FEB)]


def test_a_new_version_of_a_key_does_not_revive_a_fact_before_its_date(state, held):
    state("ash owns api", key="k", at=JAN)
    state("elm owns api", at=FEB)
    state("ash owns api", key="k", at=MAR, text="ash owns api, again.")
    assert (held(as_of=FEB), held()) == (["elm owns api"], ["ash owns api"])


def test_as_of_reaches_every_graph_call(client, state):
    state("web calls api", at=JAN, valid_to=MAR)
    for as_of, count in ((FEB, 1), (MAR, 0), (None, 0)):
        assert len(client.traverse("web", as_of=as_of).facts) == count
        assert len(client.impact("api", as_of=as_of).answers) == count
        assert len(client.path("web", "api", as_of=as_of).answers) == count
        assert len(client.recall("What calls api?", as_of=as_of).answers) == count


def test_many_later_sightings_do_not_rewrite_history(client, state, held):
    claims = [Claim(subject="ash", predicate="owns", object="api")]
    times = [JAN, MAR, *(f"{APR}T00:{second // 60:02}:{second % 60:02}" for second in range(70))]
    state("elm owns api", at=FEB)
    client.remember_many(Observation("ash owns api.", claims=claims, occurred_at=at) for at in times)
    assert held(as_of=MAR) == ["ash owns api"]


def test_sightings_follow_an_alias_and_are_forgotten_together(client, history):
    for owner, at in (("Ash", JAN), ("Elm", FEB), ("Ash", MAR)):
        last = client.remember(f"Team {owner} owns ledger-api.", occurred_at=at)
    client.alias("ledger-api", of="books-api")
    assert [start for _, start, _ in history(object="books-api")] == [JAN, FEB, MAR]
    assert [fact.subject for fact in client.forget(last.id).restored] == ["Team Elm"]
