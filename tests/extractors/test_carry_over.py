"""Text whose verbs, names and turns of phrase the word lists do not know."""

import pytest


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("price-svc looks for the tariff in order-db.", {"price-svc depends_on order-db"}),
        ("price-svc is nursed along by Team Elm.", {"Team Elm owns price-svc"}),
        ("price-svc was given a corner of blue-02.", {"price-svc runs_on blue-02"}),
        ("price-svc is isolated from order-db.", set()),
    ],
)
def test_the_types_decide_where_the_verb_is_unknown(shop, text, claims):
    assert shop.page(f"# Notes\n\n{text}\n") == claims


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        (
            "price-svc runs on blue-01 and mail-worker on blue-02.",
            {"price-svc runs_on blue-01", "mail-worker runs_on blue-02"},
        ),
        ("On blue-02 sits price-svc.", {"price-svc runs_on blue-02"}),
        (
            "Two services depend on order-db: price-svc and mail-worker.",
            {"price-svc depends_on order-db", "mail-worker depends_on order-db"},
        ),
        ("It is Team Elm, and not Team Ash, who own price-svc.", {"Team Elm owns price-svc"}),
        ("When a buyer wishes to pay, order-api calls price-svc.", {"order-api calls price-svc"}),
        ("mail-worker has given up calling Twilio.", {"end mail-worker calls Twilio"}),
        ("We dropped Twilio.", {"end * depends_on Twilio"}),
        ("The move was reversed. order-api is on blue-02.", {"move order-api runs_on blue-02"}),
        ("There was talk of Team Elm taking over order-api.", set()),
        ("It was reported that price-svc writes to order-db.", set()),
    ],
)
def test_a_clause_is_read_whatever_its_word_order(shop, text, claims):
    assert shop.note(text) == claims


def test_a_verb_that_the_tagger_takes_for_a_noun_is_repaired(shop):
    assert shop.note("price-svc is new. Lives on blue-02.") == {"price-svc runs_on blue-02"}


def test_a_lower_case_coinage_is_a_name_and_its_ending_gives_its_type(space):
    assert space.note("seat-api reads from faresdb.") == {"seat-api reads_from faresdb"}
    assert space.note("Team Ash owns the fares database.") == {"Team Ash owns faresdb"}
    assert space.resolve("faresdb") == [("faresdb", "datastore")]


def test_an_ordinary_word_is_a_name_when_a_note_announces_it(shop):
    claims = shop.note("Osprey went live on blue-02. Team Ash owns it. It calls price-svc.")
    assert {"Team Ash owns Osprey", "Osprey calls price-svc"} <= claims


def test_a_description_stands_for_what_it_described(shop):
    claims = shop.page("# Screens\n\nprice-svc is a big ticker in the hall. Team Elm maintains the ticker.\n")
    assert claims == {"Team Elm owns price-svc"}


def test_a_nickname_works_in_other_texts(shop):
    shop.note("price-svc, otherwise known as the quote desk, is slow.")
    assert shop.note("The quote desk queries order-db.") == {"price-svc reads_from order-db"}


def test_a_count_points_at_the_paragraphs_below(shop):
    page = "# Odds\n\nTeam Elm owns two small services.\n\nprice-svc is old.\n\nmail-worker is newer.\n"
    assert shop.page(page) == {"Team Elm owns price-svc", "Team Elm owns mail-worker"}


def test_a_label_in_brackets_is_a_field(space):
    assert space.page("# Who is who\n\n- Harbour Ops (lead: Tove Ekdahl)\n") == {"Tove Ekdahl leads Harbour Ops"}


def test_a_site_goes_by_its_first_word(shop):
    shop.note("price-svc runs in the Leeds Data Centre.")
    assert shop.note("mail-worker is hosted at Leeds.") == {"mail-worker runs_on Leeds Data Centre"}
