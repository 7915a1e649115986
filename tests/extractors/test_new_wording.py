"""Wording, names and layouts that no rule was written for, read by types, order and discourse."""

import pytest


def pairs(lines):
    """Which narrower dependency a sentence gives does not matter here."""
    narrower = ("calls", "reads_from", "writes_to", "publishes_to", "consumes_from")
    return {
        " ".join("depends_on" if word in narrower else word for word in line.partition(" from 20")[0].split())
        for line in lines
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Its memory of past quotes is a handful of tables in order-db.", {"order-db"}),
        ("It is one of several consumers of order-events.", {"order-events"}),
        ("It compares each price with the entries in order-db.", {"order-db"}),
        ("Postcode checks are outsourced to Vantiq.", {"Vantiq"}),
        ("If price-svc is down, quote-bot stops taking orders.", {"price-svc"}),
        ("quote-bot cannot start until price-svc is up.", {"price-svc"}),
        ("It shows a quote once price-svc has approved it.", {"price-svc"}),
        ("quote-bot must ask price-svc for a rate.", {"price-svc"}),
        ("It rejects duplicates by looking them up in order-db.", {"order-db"}),
        ("If a card is declined, it publishes a warning to order-events.", {"order-events"}),
        ("It does not talk to order-api, only to price-svc.", {"price-svc"}),
        ("It needs price-svc for the pricing of jobs and order-api for the rest.", {"price-svc", "order-api"}),
        ("It sends whatever you type to price-svc.", {"price-svc"}),
        ("## What it needs\n\n- price-svc\n- order-db", {"price-svc", "order-db"}),
        ("It has nothing to do with price-svc.", set()),
        ("At the time, quote-bot queried order-db.", set()),
        ("The belief that it reads order-db persists.", set()),
        ("If price-svc is down, quote-bot carries on.", set()),
    ],
)
def test_a_systems_page_gives_its_dependencies_however_they_are_put(shop, text, expected):
    found = pairs(shop.page(f"# quote-bot\n\nquote-bot is a service. {text}".replace(" ##", "\n\n##")))
    assert found == {f"quote-bot depends_on {name}" for name in expected}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Custody of price-svc has been accepted by Team Ash.", {"Team Ash owns price-svc"}),
        ("Ana has handed over price-svc to Team Elm.", {"Team Elm owns price-svc"}),
        ("Team Elm picked up price-svc this week.", {"Team Elm owns price-svc"}),
        ("Team Elm has asked to take over price-svc.", set()),
        ("Somebody wrote in the log that mail-worker reads order-db.", set()),
        ("Opened a ticket to move order-api to blue-02.", set()),
        ("mail-worker dropped some messages from order-api.", set()),
        (
            "order-api and price-svc are both on blue-02 now.",
            {f"move {x} runs_on blue-02" for x in ("order-api", "price-svc")},
        ),
        ("price-svc has gone live on blue-02.", {"price-svc runs_on blue-02"}),
        ("mail-worker quit calling Twilio.", {"end mail-worker depends_on Twilio"}),
        ("We pulled the plug on price-svc.", {"end price-svc * *"}),
        (
            "price-svc runs on blue-02 🎉 mail-worker calls it",
            {"price-svc runs_on blue-02", "mail-worker depends_on price-svc"},
        ),
        ("price-svc runs on blue-02. So does order-db.", {"price-svc runs_on blue-02", "order-db runs_on blue-02"}),
    ],
)
def test_news_is_read_however_it_is_put(shop, text, expected):
    assert pairs(shop.note(text)) == expected


def test_a_supplier_that_is_named_only_once_can_replace_another(shop):
    found = pairs(shop.note("mail-worker was cut over to Vantiq, and our Twilio account is closed."))
    assert {"mail-worker depends_on Vantiq", "end mail-worker depends_on Twilio"} <= found


def test_a_transfer_told_with_a_noun_moves_a_person(shop):
    found = pairs(shop.note("The transfer of Ana Ruiz from Team Ash to Team Elm was noted."))
    assert found == {"end Ana Ruiz member_of Team Ash", "move Ana Ruiz member_of Team Elm"}


def test_a_dotted_date_has_its_day_first(shop):
    assert "Team Elm owns price-svc from 2026-08-01" in shop.note("Team Elm will own price-svc from 01.08.2026.")


def test_a_long_note_is_read_in_full(shop):
    preamble = "After a good deal of back and forth, and more meetings than anyone enjoyed, the matter is closed. " * 3
    assert pairs(shop.note(f"{preamble}Capstan deposits its drafts in the Records Vault.")) == {
        "Capstan depends_on Records Vault"
    }


def test_a_series_after_which_stays_with_its_own_subject(shop):
    found = pairs(shop.note("order-api calls price-svc, which checks the sum, rounds it and writes it to order-db."))
    assert found == {"order-api depends_on price-svc", "price-svc depends_on order-db"}


def test_a_fresh_description_finds_the_one_system_that_fits(shop):
    found = shop.page("# Quoting\n\nprice-svc saves rates in RateMap. Team Elm is responsible for the map.")
    assert "Team Elm owns RateMap" in found


def test_we_are_the_one_team_that_a_page_names(shop):
    found = shop.page("# Quoting\n\nTeam Elm owns price-svc.\n\n## price-cache\n\nMy team owns it.")
    assert "Team Elm owns price-cache" in found


def test_a_column_with_an_unknown_header_is_read_by_its_types(shop):
    found = shop.page("# Estate\n\n| System | Berth | Escalation |\n|---|---|---|\n| price-svc | blue-02 | Team Elm |")
    assert found == {"price-svc runs_on blue-02"}


@pytest.mark.parametrize("team", ["Back Shop", "Search and Content Tools", "Team 7"])
def test_a_teams_name_may_hold_a_function_word_or_a_number(shop, team):
    assert shop.note(f"{team} owns price-svc.") == {f"{team} owns price-svc"}


def test_initials_that_spell_a_technology_still_stand_for_their_system(shop):
    shop.note("The Customer Letters Interface (CLI) is a service.")
    assert shop.note("CLI runs on blue-02.") == {"Customer Letters Interface runs_on blue-02"}


def test_an_ordinary_word_in_lower_case_can_be_a_name(space):
    space.page("# Backups\n\nEvery night, tape-bot dumps the lot into loft.")
    found = space.page("# porter\n\nThe front door. porter looks callers up in loft. It keeps the rest in memory.")
    assert pairs(found) == {"porter depends_on loft"}
