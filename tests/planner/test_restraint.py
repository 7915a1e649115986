import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("question", "unknown", "suggestion"),
    [
        ("Who owns seat-mapper?", "seat-mapper", "seat-map"),
        ("What runs on rack-3?", "rack-3", "rack-2"),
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


def test_a_known_first_name_does_not_answer_for_a_stranger(cinema):
    assert not cinema.ask("Which team is Kofi Mendes on?")


@pytest.mark.parametrize("word", ["public", "production", "Rust", "new", "staging"])
def test_a_word_that_narrows_the_question_is_never_dropped(cinema, word):
    found = cinema.recall(f"Which {word} services run on rack-1?")
    assert (found.answers, found.plan.not_understood) == ((), (word,))
