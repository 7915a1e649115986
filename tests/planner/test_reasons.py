import pytest

READINGS = {
    "seat-map owner": "for who owns seat-map",
    "Whose was seat-map on 3 April?": "for who owns seat-map on 2026-04-03",
    "Who had seat-map before Booth?": "for who owns seat-map before Booth",
    "blast radius of rack-1": "for what an outage of rack-1 reaches",
    "How are Kofi and rack-1 connected?": "how Kofi Mensah is connected to rack-1",
    "List all teams": "for every team",
}


@pytest.mark.parametrize(("question", "reading"), READINGS.items())
def test_the_plan_is_one_plain_sentence(cinema, question, reading):
    assert cinema.recall(question).plan.why == f"It asks {reading}."


def test_the_plan_says_what_it_did_not_understand(cinema):
    found = cinema.recall("Which expensive services run on rack-1?")
    assert (found.answers, found.plan.not_understood) == ((), ("expensive",)) and found.hits


def test_the_note_says_which_fact_is_missing(cinema):
    note = cinema.recall("Who owned seat-map in March 2025?").note
    assert note == "seat-map is known, but the graph does not record who owns seat-map from 2025-03-01 to 2025-03-31."
