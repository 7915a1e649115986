import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    "question",
    [
        "Who is on call for Projector?",
        "What is the phone number of Projector's owner?",
        "Which port does Projector run on?",
        "What does Projector use for subtitles?",
        "Who owns the Projector dashboard?",
        "Which team audited Projector?",
        "Which services don't use film-db?",
        "How do I restart Projector?",
        "film-db is down, what should I do?",
        "Projector shows a blank screen, what should I tell them?",
        "restart the services on rack-1",
        "Who broke film-db?",
        "Which team tests Projector?",
        "Which team dismantled Projector?",
        "Which person restarted Projector?",
        "Which team asked for Projector?",
        "Which team has doubts about Projector?",
        "Which services are quicker than Projector?",
        "Which table in film-db holds ratings?",
        "Which host is the Projector dashboard on?",
        "What does Projector print?",
        "What is Kofi working on?",
        "Who replaced the bulb in Projector?",
        "What will replace Cardwell?",
        "Why does Projector use film-db?",
        "What is Projector?",
        "ERR_REEL_JAM on Projector",
        "What did Yuki find in her garden?",
        "What is the population of the state where Porto is located?",
        "hello there",
    ],
)
def test_what_the_graph_does_not_hold_gets_no_query(cinema, question):
    assert not cinema.ask(question)


@pytest.mark.parametrize(
    ("question", "unknown", "suggestion"),
    [
        ("Who owns seat-mop?", "seat-mop", "seat-map"),
        ("What runs on rack-3?", "rack-3", "rack-2"),
        ("Which team is Kofi Mendes on?", "Mendes", "Kofi Mensah"),
        ("who owns the seeting register", "seeting", "Seating Register"),
        ("Projector is fine. What breaks if films-db fails?", "films-db", "film-db"),
        ("Who owns Projector and kiosk-api?", "kiosk-api", "kiosk-ui"),
    ],
)
def test_a_near_name_is_suggested_and_never_answered_for(cinema, question, unknown, suggestion):
    read = cinema.recall(question)
    assert not read.answers
    assert unknown in read.unknown
    assert suggestion in read.suggestions


@pytest.mark.parametrize(
    "boilerplate", ["Say what you know about Usher. ", "you are an assistant who says what is asked "]
)
def test_a_question_is_found_after_boilerplate(cinema, boilerplate):
    assert cinema.ask(boilerplate * 150 + "Who owns Projector?") == {"Booth"}


WORDS = (
    "who which of the Booth seat-map 's owner calls if down before March and , ? same as is it not how Zed team took"
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None, max_examples=100)
@given(st.text() | st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
def test_any_text_is_read_and_answered_only_with_known_entities(cinema, text):
    assert (cinema.ask(text + "?") or set()) <= cinema.types.keys()
