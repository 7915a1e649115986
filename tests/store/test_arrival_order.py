import random

import pytest

from graphmem import Observation

STORY = [
    Observation(text, occurred_at=f"2025-{month:02}-01")
    for month, text in [
        (1, "Team Ash owns ledger-api."),
        (3, "ledger-api is now owned by Team Elm."),
        (6, "Team Ash owns ledger-api."),
        (1, "ticket-web calls fare-rules and ledger-api."),
        (4, "ticket-web no longer calls ledger-api."),
        (2, "fare-rules runs on node-1."),
        (5, "fare-rules moved from node-1 to node-2."),
        (2, "Kiosk-UI calls price-engine."),
        (7, "fare-rules, also known as price-engine, depends on geo-cache."),
        (2, "Priya joined Team Elm."),
        (8, "Priya Nair lives in Lisbon."),
        (3, "kiosk-ui depends on lantern."),
        (9, "The `lantern` service reads from geo-cache."),
    ]
]


def graph_of(client):
    facts = [
        (f.subject, f.predicate, f.object, f.valid_from, str(f.valid_to), f.contested, [e.sentence for e in f.evidence])
        for f in client.facts(history=True)
    ]
    return sorted(facts), list(client.entities())


@pytest.mark.parametrize("seed", range(6))
def test_arrival_order_never_changes_the_graph(embedded, seed):
    embedded.remember_many(STORY)
    shuffled = embedded.with_namespace("shuffled")
    for observation in random.Random(seed).sample(STORY, len(STORY)):
        shuffled.remember_many([observation])
    assert len(graph_of(embedded)[0]) >= 10
    assert graph_of(shuffled) == graph_of(embedded)


def test_forgetting_any_memory_is_as_if_it_never_came(embedded):
    for index in range(len(STORY)):
        text = STORY[index].text
        forgot, never = (embedded.with_namespace(f"{name}{index}") for name in ("forgot", "never"))
        forgot.forget(forgot.remember_many(STORY)[index].id)
        never.remember_many(each for each in STORY if each.text != text)
        assert graph_of(forgot) == graph_of(never), text


def test_reextraction_by_the_same_extractor_changes_nothing(embedded):
    embedded.remember_many(STORY)
    before = graph_of(embedded)
    embedded.admin.reextract()
    assert graph_of(embedded) == before


def test_a_name_learnt_later_is_recognised_in_earlier_text(embedded):
    embedded.remember("kiosk-ui calls price-engine.")
    embedded.remember("fare-rules, also known as price-engine, depends on geo-cache.")
    assert {answer.entity for answer in embedded.impact("geo-cache").answers} == {"fare-rules", "kiosk-ui"}
