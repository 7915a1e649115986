import pytest


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("fare-rules depends on geo-cache.", {"fare-rules depends_on geo-cache"}),
        ("ticket-web calls fare-rules.", {"ticket-web calls fare-rules"}),
        ("SeatMap queries FLEET_DB.", {"SeatMap reads_from FLEET_DB"}),
        ("seat_sync runs on rack-07.", {"seat_sync runs_on rack-07"}),
        ("Atlas calls Beacon.", {"Atlas calls Beacon"}),
        ("checkout depends on payments.", {"checkout depends_on payments"}),
        ("The billing service talks to the invoice database.", {"billing service depends_on invoice database"}),
        ("The Crew Planning team owns the Roster Engine.", {"Crew Planning owns Roster Engine"}),
    ],
)
def test_a_lone_sentence_gives_its_fact_in_any_naming_style(space, text, claims):
    assert space.note(text) == claims


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        (
            "price-svc is called by order-api and mail-worker.",
            {"order-api calls price-svc", "mail-worker calls price-svc"},
        ),
        (
            "order-api calls price-svc, which reads order-db.",
            {"order-api calls price-svc", "price-svc reads_from order-db"},
        ),
        ("order-db backs order-api.", {"order-api depends_on order-db"}),
        ("price-svc receives requests from order-api.", {"order-api depends_on price-svc"}),
        ("order-api has a hard dependency on price-svc.", {"order-api depends_on price-svc"}),
        ("The only writer of order-db is order-api.", {"order-api writes_to order-db"}),
        ("mail-worker listens to order-events.", {"mail-worker consumes_from order-events"}),
        ("price-svc can't start without order-db.", {"price-svc depends_on order-db"}),
        ("price-svc is slow today. It reads from order-db.", {"price-svc reads_from order-db"}),
        ("price-svc is Team Elm's.", {"Team Elm owns price-svc"}),
        ("Ownership of price-svc sits with Team Elm.", {"Team Elm owns price-svc"}),
        ("Marek is the owner of price-svc.", {"Marek Nowak owns price-svc"}),
        ("blue-01 hosts price-svc and order-db.", {"price-svc runs_on blue-01", "order-db runs_on blue-01"}),
        ("Tove Ekdahl leads Team Ash.", {"Tove Ekdahl leads Team Ash"}),
        ("Does price-svc call mail-worker? Yes, for receipts.", {"price-svc calls mail-worker"}),
        ("Who owns price-svc? Team Elm.", {"Team Elm owns price-svc"}),
    ],
)
def test_syntax_and_types_set_the_direction(shop, text, claims):
    assert shop.note(text) == claims


@pytest.mark.parametrize(
    "text",
    [
        "We're thinking about moving order-api to blue-02.",
        "order-api might call mail-worker.",
        "order-api will move to blue-02.",
        "Does price-svc call mail-worker?",
        "People assume that price-svc reads order-db.",
        "price-svc reads order-db. That is not true.",
        "Restart order-api and then check price-svc.",
        "Marek is on call for order-api this week.",
        "Team Ash fixed a bug in price-svc.",
        "Ana owns the order-api dashboard.",
        "An outage in order-db took down order-api.",
        "The move of order-api to blue-02 was cancelled.",
        "Option B: price-svc calls Twilio.",
        "Ana left a comment.",
    ],
)
def test_plans_questions_instructions_and_cover_make_no_fact(shop, text):
    assert shop.note(text) == set()


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("order-api no longer calls price-svc.", {"end order-api calls price-svc"}),
        ("Migrated mail-worker to blue-01 yesterday.", {"move mail-worker runs_on blue-01 from 2026-06-16"}),
        ("order-api will move to blue-02 on 3 August.", {"move order-api runs_on blue-02 from 2026-08-03"}),
        ("Rolled back: order-api is on blue-01 again.", {"move order-api runs_on blue-01"}),
        ("Team Ash is handing order-api to Team Elm next Monday.", {"Team Elm owns order-api from 2026-06-22"}),
        ("Team Elm took over order-api from Team Ash.", {"Team Elm owns order-api", "end Team Ash owns order-api"}),
        ("The migration of mail-worker to blue-01 was completed.", {"move mail-worker runs_on blue-01"}),
        (
            "We switched mail-worker from Twilio to Vonage.",
            {"end mail-worker depends_on Twilio", "mail-worker depends_on Vonage"},
        ),
        (
            "price-svc now reads order-db instead of price-cache.",
            {"price-svc reads_from order-db", "end price-svc depends_on price-cache"},
        ),
        ("Removed the order-db dependency from price-svc.", {"end price-svc depends_on order-db"}),
        ("price-cache was decommissioned on Monday.", {"end price-cache * * from 2026-06-15"}),
        ("Nobody owns price-cache.", {"end * owns price-cache"}),
        ("Ana has transferred to Team Elm.", {"move Ana Ruiz member_of Team Elm"}),
        ("Ana Ruiz has left the company.", {"end Ana Ruiz member_of *", "end Ana Ruiz works_for *"}),
        ("Team Elm owns order-api. This takes effect on 1 July.", {"Team Elm owns order-api from 2026-07-01"}),
    ],
)
def test_changes_end_and_begin_facts_on_their_dates(shop, text, claims):
    assert shop.note(text) == claims


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("Mira works at Corvid.", {"Mira works_for Corvid"}),
        ("Mira manages Corvid's wiki.", {"Mira manages Corvid's wiki"}),
        ("Noor prefers aisle seats.", {"Noor prefers aisle seats"}),
        ("Noor is allergic to nuts.", {"Noor allergic_to nuts"}),
        ("Noor moved to Lisbon last month.", {"Noor lives_in Lisbon from 2026-05-01"}),
        ("A bad certificate caused INC-204.", {"bad certificate caused INC-204"}),
    ],
)
def test_people_and_incidents(space, text, claims):
    assert space.note(text) == claims


def test_i_is_the_speaker(space):
    assert space.note("I live in Leeds.", speaker="Kim") == {"Kim lives_in Leeds"}
    assert space.note("I live in York.") == set()


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("web-1 calls orders-db.", "web-1 calls orders-db"),
        ("svc-12 depends on svc-11.", "svc-12 depends_on svc-11"),
        ("node-3 depends on node-4.", "node-3 depends_on node-4"),
        ("worker-3 reads from cache-2.", "worker-3 reads_from cache-2"),
    ],
)
def test_a_plain_dependency_holds_between_names_that_look_like_machines(space, text, claim):
    assert space.note(text) == {claim}


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("api depends on db.", {"api depends_on db"}),
        ("frontend calls backend", {"frontend calls backend"}),
        ("web depends on auth. auth reads from cache.", {"web depends_on auth", "auth reads_from cache"}),
        ("A depends on B.", {"A depends_on B"}),
        (
            "Service A calls Service B. Service B uses Redis.",
            {"Service A calls Service B", "Service B depends_on Redis"},
        ),
        ("it depends on time.", set()),
        ("nobody calls me", set()),
    ],
)
def test_the_barest_statement_names_its_two_sides(space, text, claims):
    assert space.note(text) == claims
