"""What becomes of a claim at each confidence. The reader is replaced, so that its sureness is known."""

import pytest

import graphmem
from graphmem._write import analysis
from graphmem_extractors._linking import claims
from graphmem_extractors._records import LOCAL, Findings, FoundClaim, FoundName


@pytest.fixture
def hears(embedded, monkeypatch):
    """Remembers that Team Oak owns gate-sync, as read with a given confidence."""

    def read(passage, *_):
        names = [FoundName("Team Oak", "team", 0.99), FoundName("gate-sync", "service", 0.99)]
        return Findings(LOCAL, names, [FoundClaim(0, "owns", 1, "holds", 0.99, 0, len(passage.text))])

    def remember(confidence):
        monkeypatch.setattr(analysis, "read_locally", read)
        monkeypatch.setattr(claims, "confidence", lambda _: confidence)
        return embedded.remember("Team Oak had a hand in gate-sync.", occurred_at="2026-02-01").id

    claim = graphmem.Claim(subject="Team Ash", predicate="owns", object="gate-sync")
    embedded.remember("From the register.", claims=[claim], occurred_at="2026-01-01")
    return remember


def owners(client):
    return [fact.subject for fact in client.facts(predicate="owns")]


def test_a_lead_is_no_fact_and_makes_the_answer_incomplete(embedded, hears):
    id_ = hears(0.3)
    found = embedded.recall("Who owns gate-sync?")
    assert [answer.entity for answer in found.answers] == ["Team Ash"]
    assert found.incomplete and id_ in [hit.memory.id for hit in found.hits]


@pytest.mark.parametrize(("approve", "owner"), [(True, "Team Oak"), (False, "Team Ash")])
def test_a_reviewed_lead_is_settled(embedded, hears, approve, owner):
    hears(0.3)
    (lead,) = embedded.reading.leads("gate-sync")
    embedded.reading.review(lead, approve=approve)
    assert owners(embedded) == [owner] and list(embedded.reading.leads()) == []
    assert not embedded.recall("Who owns gate-sync?").incomplete


@pytest.mark.parametrize(("confidence", "owner"), [(0.7, "Team Ash"), (0.97, "Team Oak")])
def test_only_a_sure_reading_ends_what_was_stated(embedded, hears, confidence, owner):
    hears(confidence)
    assert owners(embedded) == [owner]
