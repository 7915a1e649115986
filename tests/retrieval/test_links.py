import pytest

from graphmem import Filter, Observation

QUESTION = "Where was the composer of Winter Lanterns born?"
PAGES = {
    "Winter Lanterns": "Winter Lanterns is an operetta in two acts with music by Odile Marchetti.",
    "Odile Marchetti": "Odile Marchetti grew up in Tarnwick, and taught the viola for thirty years.",
    "Tarnwick": "Tarnwick is a fishing town known for its smoked eel.",
    "Bruno Castell": "Bruno Castell is a composer who was born in Elmsby.",
    "Hedda Lorne": "Hedda Lorne is a composer of winter songs, born in Saltmere.",
    "Ivo Renner": "Ivo Renner, born in Dunhollow, is a composer of operettas.",
}


@pytest.fixture
def library(memory):
    memory.remember_many(
        [Observation(text, title=title, tags=["music"] * ("viola" not in text)) for title, text in PAGES.items()]
    )
    return memory


def titles(result):
    return [hit.memory.title for hit in result.hits]


def test_the_second_hop_is_found_though_it_does_not_resemble_the_question(library):
    assert titles(library.recall(QUESTION, limit=2)) == ["Winter Lanterns", "Odile Marchetti"]
    assert "Odile Marchetti" not in titles(library.recall(QUESTION, limit=2, strategy="semantic"))


def test_a_linked_hit_carries_the_sentences_that_link_it(library):
    first, second = library.recall(QUESTION, limit=2).hits
    assert [(fact.subject, fact.predicate, fact.object) for fact in second.path] == [
        ("Winter Lanterns", "mentions", "Odile Marchetti"),
        (second.memory.id, "mentions", "Odile Marchetti"),
    ]
    assert second.path[0].evidence[0].memory_id == first.memory.id
    assert second.path[0].evidence[0].sentence == PAGES["Winter Lanterns"]


def test_a_link_does_not_lead_past_a_filter(library):
    found = titles(library.recall(QUESTION, filter=Filter(tags=["music"])))
    assert sorted(found) == sorted(PAGES.keys() - {"Odile Marchetti"})


def test_a_link_does_not_lead_to_what_was_forgotten(library):
    library.forget([library.recall(QUESTION).hits[1].memory.id])
    assert "Odile Marchetti" not in titles(library.recall(QUESTION))


def test_titles_link_memories_that_nothing_was_extracted_from(memory):
    memory.remember_many([Observation(text, title=title, claims=[]) for title, text in PAGES.items()])
    assert titles(memory.recall(QUESTION, limit=2, strategy="hybrid")) == ["Winter Lanterns", "Odile Marchetti"]


def test_signals_sum_to_the_score(library):
    hits = library.recall(QUESTION, explain=True).hits
    assert [sum(hit.signals.values()) for hit in hits] == pytest.approx([hit.score for hit in hits])
    assert hits[1].signals["linked_title"] > 0


def test_a_link_does_not_take_first_place_from_the_direct_answer(library):
    library.remember("The spare key to the hall is with Odile Marchetti.")
    assert "spare key" in library.recall("Who has the spare key?", strategy="hybrid").hits[0].memory.text
