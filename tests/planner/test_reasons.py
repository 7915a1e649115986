import pytest

READINGS = {
    "seat-map owner": "who owns seat-map",
    "Whose was seat-map on 3 April?": "who owned seat-map on 2026-04-03",
    "Who will own loyalty_job in December?": "who will own loyalty_job from 2026-12-01 to 2026-12-31",
    "previous owner of seat-map": "who owned seat-map previously",
    "Who had seat-map before Booth?": "who owned seat-map before Booth",
    "Where is Projector hosted?": "which host Projector runs on",
    "blast radius of rack-1": "what directly or indirectly depends or runs on rack-1",
    "owner of the database written to by seat-map": "who owns the datastore that seat-map writes to",
    "Booth members": "who belongs to Booth",
    "How are Kofi and rack-1 connected?": "how Kofi Mensah is connected to rack-1",
    "List all teams": "for every team",
}


@pytest.mark.parametrize(("question", "reading"), READINGS.items())
def test_the_reason_says_in_plain_english_what_was_asked(cinema, question, reading):
    assert cinema.recall(question).plan.why == f"It asks {reading}."


def test_the_reason_names_the_time_that_the_caller_gave(cinema):
    read = cinema.recall("Who owns seat-map?", as_of=cinema.now.replace(month=2)).plan
    assert read.why == "It asks who owned seat-map on 2026-02-01."


def test_the_note_says_which_fact_is_missing(cinema):
    note = cinema.recall("Who owns Usher?").note
    assert note == "Usher is known, but the graph does not record who owns Usher on 2026-10-01."
