from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem._facts.fold import ANY, Stated, fold, timeline_of
from graphmem._wire.times import END
from graphmem_extractors._vocabulary import Vocabulary

VOCABULARY = Vocabulary()
seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)


def day(number):
    return datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=number)


def said(statement, at, memory=None, **options):
    subject, predicate, object_ = statement.split()
    memory = hash((statement, at)) if memory is None else memory
    return Stated(memory=memory, subject=subject, predicate=predicate, object=object_, said_at=day(at), **options)


def spans(*claims):
    def number(moment):
        return moment and (moment - day(0)) / timedelta(days=1)

    return sorted((" ".join(each.triple), number(each.start), number(each.end)) for each in fold(claims, VOCABULARY))


def summary(claims):
    return sorted(
        (each.triple, each.start, each.end or END, each.contested, sorted(claim.sentence for claim in each.support))
        for each in fold(claims, VOCABULARY)
    )


moments = st.sampled_from([day(half / 2) for half in range(8)])
rarely = st.sampled_from([False, False, False, True])
OWNERS = [(owner, "owns", "api") for owner in ("ash", "elm", "oak")]
USES = [("api", predicate, used) for predicate in ("depends_on", "calls", "reads_from") for used in ("db", "cache")]


@st.composite
def timelines(draw, triples=None):
    triples = triples or draw(st.sampled_from([OWNERS, USES]))
    claims = []
    for memory in range(draw(st.integers(1, 6))):
        shared = {
            "memory": memory,
            "sentence": f"sentence {memory}",
            "said_at": draw(moments),
            "trusted": not draw(rarely),
            "live": not draw(rarely),
            "document": "page" if draw(rarely) else None,
            "withdrawn_at": draw(moments) if draw(rarely) else None,
        }
        for subject, predicate, object_ in draw(
            st.lists(st.sampled_from(triples), min_size=1, max_size=2, unique=True)
        ):
            own = {name: draw(moments) if draw(rarely) else None for name in ("valid_from", "valid_to")}
            flags = {"ended": draw(rarely), "replaces": draw(rarely)}
            claims.append(Stated(subject=subject, predicate=predicate, object=object_, **shared, **own, **flags))
    return claims


@seeded
@given(timelines(), st.permutations(range(6)), st.randoms(use_true_random=False))
def test_arrival_order_never_changes_the_facts(claims, numbers, random):
    arrived = [replace(claim, memory=numbers[claim.memory]) for claim in claims]
    random.shuffle(arrived)
    assert summary(arrived) == summary(claims)


@seeded
@given(timelines())
def test_intervals_have_length_and_live_evidence_and_never_overlap(claims):
    intervals = fold(claims, VOCABULARY)
    for each in intervals:
        assert each.start < (each.end or END)
        assert each.support and all(c.live and not c.ended and c.triple == each.triple for c in each.support)
    for a, b in combinations(intervals, 2):
        assert a.triple != b.triple or (a.end or END) < b.start or (b.end or END) < a.start


@seeded
@given(timelines(OWNERS))
def test_owners_overlap_only_if_one_statement_named_both(claims):
    singly = list({claim.memory: claim for claim in claims}.values())
    for a, b in combinations(fold(singly, VOCABULARY), 2):
        assert (a.end or END) <= b.start or (b.end or END) <= a.start


@seeded
@given(timelines())
def test_untrusted_claims_never_take_away_a_trusted_fact(claims):
    def holding(among, at):
        return {each.triple for each in fold(among, VOCABULARY) if each.start <= at < (each.end or END)}

    claims = [replace(claim, document=None) for claim in claims]  # a page is trusted, or not, as a whole
    for at in (day(half / 2) for half in range(9)):
        assert holding([claim for claim in claims if claim.trusted], at) <= holding(claims, at)


def test_rivals_share_a_timeline():
    def timeline(statement):
        return timeline_of(*statement.split(), VOCABULARY)

    assert timeline("ash owns api") == timeline("elm owns api") != timeline("ash owns db")
    assert timeline("api calls db") == timeline("api reads_from cache") != timeline("web calls db")
    assert timeline("* owns api") != ANY == timeline("api * *")


def test_naming_one_joint_owner_again_does_not_unseat_the_other():
    joint = said("ash owns api", 0, memory=1), said("elm owns api", 0, memory=1)
    assert spans(*joint, said("ash owns api", 1)) == [("ash owns api", 0, None), ("elm owns api", 0, None)]


def test_a_later_word_about_one_date_is_a_correction():
    first, second = said("ash owns api", 3, valid_from=day(1)), said("elm owns api", 4, valid_from=day(1))
    assert spans(first, second) == [("elm owns api", 1, None)]


def test_today_comes_after_what_was_reported_that_morning():
    change = said("elm owns api", 0.5, valid_from=day(0))
    assert spans(said("ash owns api", 0.25), change) == [("elm owns api", 0.25, None)]


def test_an_untrusted_report_does_not_move_a_trusted_start():
    rumour = said("api calls db", 0.25, trusted=False)
    assert ("api calls cache", 0, None) in spans(rumour, said("api calls cache", 2, valid_from=day(0)))
    (interval,) = fold([rumour, said("api calls db", 2, valid_to=day(1))], VOCABULARY)
    assert interval.start < rumour.said_at


def test_an_untrusted_claim_does_not_settle_a_dispute_between_trusted_ones():
    dispute = said("ash owns api", 0), said("elm owns api", 0)
    assert spans(*dispute, said("ash owns api", 0, memory=1, trusted=False)) == spans(*dispute)


def test_a_report_later_that_day_does_not_erase_a_short_fact():
    short = said("api calls cache", 2, valid_from=day(0), valid_to=day(0.25))
    assert ("api calls cache", 0, 0.25) in spans(said("api calls db", 0.5), short)


def test_ending_one_kind_of_use_leaves_the_other():
    uses = said("api reads_from db", 0), said("api writes_to db", 0)
    assert [end for *_, end in spans(*uses, said("api writes_to db", 1, ended=True))] == [None, 1]
    assert [end for *_, end in spans(*uses, said("api depends_on db", 1, ended=True))] == [1, 1]


def test_a_move_ends_the_other_hosts():
    hosts = said("api runs_on a", 0), said("api runs_on b", 1), said("api runs_on c", 2, replaces=True)
    assert [end for *_, end in spans(*hosts)] == [2, 2, None]


def test_retiring_a_system_leaves_what_it_caused():
    retired = said("api * *", 1, ended=True)
    assert spans(said("web calls api", 0), retired) == [("web calls api", 0, 1)]
    assert spans(said("api caused outage", 0), retired) == [("api caused outage", 0, None)]
