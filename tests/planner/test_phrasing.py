"""The planner is a model, so each kind of phrasing is judged by the share that it gets right.

The training questions paraphrase these, so the shares guard against regressions and measure nothing else.
"""

import re
from pathlib import Path

import pytest

_, *PARTS = re.split(r"(?m)^\[(.+)\]\n", Path(__file__).with_name("phrasings.txt").read_text("utf-8"))
CASES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
LEAST = {"one hop": 0.9, "any depth": 0.9, "chains": 0.9, "time": 0.8, "odd wording": 0.85, "nothing": 0.9}


@pytest.mark.parametrize("kind", CASES)
def test_most_phrasings_of_a_kind_get_exactly_their_answers(cinema, kind):
    cases = [line.split(" =>") for line in CASES[kind].splitlines()]
    misses = [asked for asked, names in cases if "; ".join(sorted(cinema.ask(asked) or ())) != names.strip()]
    assert 1 - len(misses) / len(cases) >= LEAST[kind], misses


def test_a_predicate_can_be_asked_about_from_its_first_claim_and_in_other_words(world):
    types = {"person": "Mira, Otto", "instrument": "oboe", "town": "Ghent"}
    band = world("Mira, plays, oboe\nOtto, teaches, Mira\nOtto, born_in, Ghent", types)
    assert band.ask("Which instrument does Mira play?") == {"oboe"}
    assert band.ask("Who is Mira's teacher?") == {"Otto"}
    assert band.ask("Where does Mira's teacher come from?") == {"Ghent"}


def test_a_chain_can_end_in_text(world):
    shop = world("till-api, writes_to, sales-db", {"service": "till-api", "datastore": "sales-db"})
    for name in ("stock-db", "sales-db"):
        shop.client.remember(f"To restart {name}, stop its replicas first.", occurred_at="2026-02-01")
    found = shop.recall("How do I restart the database that till-api writes to?")
    assert not found.answers and found.hits[0].memory.text.startswith("To restart sales-db")


def test_counts_and_missing_facts_can_be_asked_for(cinema):
    assert cinema.recall("How many services run on rack-1?").count == 2
    assert cinema.ask("Which services have no owner?") == {"Usher"}


def test_as_of_stands_in_for_now(cinema):
    assert cinema.ask("Who owns seat-map?", as_of=cinema.now.replace(month=2)) == {"Concessions"}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Does kiosk-ui depend on show-cache?", {"show-cache"}),
        ("Does kiosk-ui directly depend on show-cache?", set()),
        ("Does show-cache depend on kiosk-ui?", set()),
        ("Is Kofi on the team that owns Projector?", {"Projector"}),
        ("How are Kofi and rack-1 connected?", {"rack-1"}),
    ],
)
def test_a_question_about_two_entities_answers_the_second(cinema, question, expected):
    assert cinema.ask(question) == expected


def test_a_name_may_be_a_word_of_the_grammar(world):
    shop = world("Lead, calls, Impact\nSupport, owns, Lead\nOps, owns, warehouse", {"team": "Support, Ops"})
    assert shop.ask("What does Lead call?") == {"Impact"}
    assert shop.ask("What does Support own?") == {"Lead"}
    assert shop.ask("who owns the warehouse") == {"Ops"}


@pytest.mark.parametrize("types", [{}, {"service": "Ops", "team": "mailer", "datastore": "box-7"}])
def test_edges_settle_a_vague_verb_when_types_are_missing_or_wrong(world, types):
    shop = world("Ops, owns, mailer\nmailer, runs_on, box-7", types)
    assert shop.ask("Who runs mailer?") == {"Ops"}
    assert shop.ask("What does box-7 run?") == {"mailer"}
    assert shop.ask("What does Ops run?") == {"mailer"}
