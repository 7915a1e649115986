"""The local reader is a model, so each kind of wording is judged by the share that it gets right.

The training text has wordings like these, so the shares guard against regressions and measure nothing else.
"""

import re
from pathlib import Path

import pytest

_, *PARTS = re.split(r"(?m)^\[(.+)\]\n", Path(__file__).with_name("wordings.txt").read_text("utf-8"))
CASES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
LEAST = {"alone": 0.8, "statements": 0.78, "nothing": 0.6, "changes": 0.8, "pages": 0.85}
NARROWER = r"\b(?:calls|reads_from|writes_to|publishes_to|consumes_from)\b"


def broadly(claims):
    return {re.sub(NARROWER, "depends_on", claim.removeprefix("move ")) for claim in claims if claim}


@pytest.mark.parametrize("kind", CASES)
def test_most_wordings_of_a_kind_give_exactly_their_claims(kind, new_shop, space_with):
    cases, misses = [line.split(" =>") for line in CASES[kind].splitlines()], []
    for text, expected in cases:
        space = space_with() if kind == "alone" else new_shop()
        found = space.page(text.replace("¶", "\n")) if kind == "pages" else space.note(text)
        if broadly(found) != broadly(expected.strip().split("; ")):
            misses.append((text, found))
    assert 1 - len(misses) / len(cases) >= LEAST[kind], misses


def test_a_dependency_keeps_its_narrower_kind(space):
    assert space.note("ticket-web calls fare-rules. fare-rules reads from geo-cache and writes to fare-db.") == {
        "ticket-web calls fare-rules",
        "fare-rules reads_from geo-cache",
        "fare-rules writes_to fare-db",
    }


def test_a_move_is_dated_from_when_it_was_said(shop):
    assert shop.note("Migrated mail-worker to blue-01 yesterday.") == {
        "move mail-worker runs_on blue-01 from 2026-06-16"
    }


def test_a_dotted_date_has_its_day_first(shop):
    assert "Team Elm owns price-svc from 2026-08-01" in shop.note("Team Elm will own price-svc from 01.08.2026.")


def test_i_is_the_speaker(space):
    assert space.note("I live in Leeds.", speaker="Kim") == {"Kim lives_in Leeds"}
    assert space.note("I live in York.") == set()


def test_a_long_note_is_read_to_its_end(shop):
    preamble = "After a good deal of back and forth, and more meetings than anyone enjoyed, the matter is closed. " * 20
    assert shop.note(f"{preamble}price-svc writes to order-db.") == {"price-svc writes_to order-db"}
