import random

from graphmem_extractors._linking import alias_votes, found_votes, link_stated, settle, stated_votes
from graphmem_extractors._records import ExtractedClaim, Passage
from graphmem_extractors._vocabulary import Predicate, Vocabulary


def stated(subject, predicate, target, **types):
    return ExtractedClaim(subject=subject, predicate=predicate, object=target, sentence="", **types)


def test_a_name_learnt_elsewhere_is_recognised_in_lower_case(space):
    space.note("SeatMap runs on rack-07.")
    (claim,) = space.link(Passage(text="seat map now leans on fleet-db"))[0].claims
    assert claim[:3] == ("seatmap", "depends_on", "fleetdb")


def test_aliases_come_from_brackets_and_cues(space):
    space.note("The Crew Roster Service (CRS) runs on rack-07. fare-rules, also known as Abacus, calls Stripe.")
    assert space.resolve("CRS") == [("Crew Roster Service", "service")]
    assert space.note("Abacus calls CRS.") == {"fare-rules calls Crew Roster Service"}


def test_a_first_name_stands_for_a_person_only_while_it_fits_one(space):
    space.note("Ana Moreau lives in Lyon.")
    assert space.resolve("Ana") == [("Ana Moreau", "person")]
    space.note("Ana Ruiz lives in Vigo.")
    assert space.resolve("Ana") == []


def test_similar_names_stay_apart(space):
    assert space.note("fare-rules runs on rack-214. seat-map runs on rack-215.") == {
        "fare-rules runs_on rack-214",
        "seat-map runs_on rack-215",
    }
    assert space.note("Ana Moreau works at NTRA. Ian Moreau works at NTRA.") == {
        "Ana Moreau works_for NTRA",
        "Ian Moreau works_for NTRA",
    }
    assert space.resolve("Dr Ian Moreau") == [("Ian Moreau", "person")]


def test_a_person_and_a_place_of_one_name_are_two_entities(space):
    texts = ("Jordan approved my leave.", "We opened a warehouse in Jordan.")
    leave, warehouse = space.link(*(Passage(text=text) for text in texts))
    assert [mention.referent.type for mention in leave.mentions] == ["person"]
    assert [mention.referent.type for mention in warehouse.mentions] == ["place"]
    assert space.resolve("Jordan") == [("Jordan", "person"), ("Jordan", "place")]


def test_a_team_and_a_service_of_one_name_are_two_entities(space):
    space.note("`billing` runs on rack-07.")
    (linked,) = space.link(Passage(text="The Billing team owns `billing`."))
    assert [claim[:3] for claim in linked.claims] == [("billing#team", "owns", "billing")]


def test_general_text_mentions_its_title_and_proper_names(space):
    text = "The Salt Road is a film by Edda Lindgren, shot near Port Averil for the Bank of Norland."
    (linked,) = space.link(Passage(text=text, title="The Salt Road (film)"))
    assert {m.referent.name.removeprefix("The ") for m in linked.mentions} == {
        "Salt Road",
        "Edda Lindgren",
        "Port Averil",
        "Bank of Norland",
    }
    assert not linked.claims


def test_a_manual_alias_beats_a_learnt_one_and_can_be_undone(space):
    space.note("fare-rules (aka Abacus) runs on rack-07. ticket-web runs on rack-07.")
    space.vote(alias_votes("Abacus", "ticket-web"))
    assert space.resolve("Abacus") == [("ticket-web", "service")]
    space.vote(alias_votes("Abacus", "ticket-web"), sign=-1)
    assert space.resolve("Abacus") == [("fare-rules", "service")]
    space.vote(alias_votes("Abacus", None))
    assert [name for name, _ in space.resolve("Abacus")] == ["Abacus"]


def test_a_lower_case_alias_is_recognised_in_text(space):
    space.note("ticket-web runs on rack-07.")
    space.vote(alias_votes("the kiosk", "ticket-web"))
    assert space.note("The kiosk calls Stripe.") == {"ticket-web calls Stripe"}


def test_every_name_in_an_alias_cycle_is_one_entity(space):
    space.vote(alias_votes("Halden", "HF Logistics") + alias_votes("HF Logistics", "Halden"))
    assert space.resolve("Halden") == space.resolve("HF Logistics") != []


def test_stated_types_win_and_stated_names_are_never_absorbed(space):
    space.note("Ana Moreau lives in Lyon.")
    claims = [stated("Ana", "depends_on", "tide-db", subject_type="service", object_type="external")]
    space.vote(stated_votes(claims))
    linked = link_stated(claims, "", space.names, space.vocabulary)
    assert [mention.referent[1:] for mention in linked.mentions] == [("Ana", "service"), ("tide-db", "external")]
    assert space.resolve("Ana") == [("Ana", "service")]


def test_settling_ignores_the_order_of_votes(space):
    texts = ("Geo Cache is a Redis instance.", "fare-rules reads geo-cache.", "We restarted GeoCache.")
    votes = [v for text in texts for v in found_votes(space.read(Passage(text=text))) if v.key == "geocache"]
    assert len({settle("geocache", random.Random(seed).sample(votes, len(votes))) for seed in range(20)}) == 1


def test_a_users_own_names_types_and_predicates_are_honoured(space_with):
    backs_up = Predicate("backs_up", phrases=("backs up",), object_types=("datastore",))
    space = space_with(
        Vocabulary(
            predicates={**Vocabulary().predicates, "backs_up": backs_up},
            type_words={"vessel": ("tug",)},
            known_names={"magpie": "service"},
        )
    )
    assert space.note("tide-db is backed up by magpie every night.") == {"magpie backs_up tide-db"}
    space.note("Petrel is a tug.")
    assert space.resolve("Petrel") == [("Petrel", "vessel")]
