from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphmem_extractors._dates import find_dates

AT = datetime(2026, 6, 17, 9, 30, tzinfo=UTC)  # a Wednesday


def read(text, prefer="past", at=AT):
    return [
        (text[span.begin : span.end], span.start.date().isoformat(), (span.stop - span.start).days)
        for span in find_dates(text, at, prefer)
    ]


@pytest.mark.parametrize(
    ("lead", "words", "start", "days"),
    [
        ("on", "2026-03-03", "2026-03-03", 1),
        ("at", "2026-03-03T10:15:00Z", "2026-03-03", 1),
        ("in", "2026-03", "2026-03-01", 31),
        ("on", "3 March 2026", "2026-03-03", 1),
        ("on", "Tuesday, March 3, 2026", "2026-03-03", 1),
        ("on", "March 3rd", "2026-03-03", 1),
        ("on", "the 3rd of March", "2026-03-03", 1),
        ("on", "the first of May", "2026-05-01", 1),
        ("on", "03-Mar-2026", "2026-03-03", 1),
        ("on", "1 Sept", "2025-09-01", 1),
        ("on", "29 February", "2024-02-29", 1),
        ("on", "the 20th", "2026-05-20", 1),
        ("on", "25/03/2026", "2026-03-25", 1),
        ("on", "3/25/2026", "2026-03-25", 1),
        ("in", "March", "2026-03-01", 31),
        ("in", "may", "2026-05-01", 31),
        ("before", "April", "2026-04-01", 30),
        ("in", "March 2025", "2025-03-01", 31),
        ("in", "March last year", "2025-03-01", 31),
        ("in", "mid-March", "2026-03-11", 11),
        ("at", "the start of March", "2026-03-01", 1),
        ("at", "the end of March", "2026-03-31", 1),
        ("at", "the end of the month", "2026-06-30", 1),
        ("in", "Q2", "2026-04-01", 91),
        ("in", "the first quarter of 2025", "2025-01-01", 90),
        ("in", "2023", "2023-01-01", 365),
        ("", "this morning", "2026-06-17", 1),
        ("", "last night", "2026-06-16", 1),
        ("", "the day before yesterday", "2026-06-15", 1),
        ("", "tomorrow", "2026-06-18", 1),
        ("on", "Monday", "2026-06-15", 1),
        ("", "last Wednesday", "2026-06-10", 1),
        ("", "next Tuesday", "2026-06-23", 1),
        ("on", "Monday last week", "2026-06-08", 1),
        ("", "two weeks ago", "2026-06-03", 1),
        ("", "a fortnight ago", "2026-06-03", 1),
        ("", "3 months ago", "2026-03-01", 31),
        ("", "last week", "2026-06-08", 7),
        ("", "last weekend", "2026-06-13", 2),
        ("", "last month", "2026-05-01", 31),
        ("", "last year", "2025-01-01", 365),
        ("", "last summer", "2025-06-01", 92),
        ("", "last June", "2025-06-01", 30),
        ("in", "the past two weeks", "2026-06-03", 15),
    ],
)
def test_a_date_covers_the_time_that_it_names(lead, words, start, days):
    assert read(f"It moved {lead} {words}.") == [(words, start, days)]


@pytest.mark.parametrize(("words", "start"), [("1 Sept", "2026-09-01"), ("Monday", "2026-06-22"), ("Q1", "2027-01-01")])
def test_preferring_the_future_picks_the_next_one(words, start):
    assert read(f"It moves from {words}.", "future")[0][:2] == (words, start)


@pytest.mark.parametrize(
    "text",
    [
        "This may fail, and node 3 may restart.",
        "May I ask April about it? June said so.",
        "It is owned by June, who heard from April Okoro.",
        "Jan and August march on.",
        "It listens on port 2023 and times out after 2000 ms.",
        "Upgrade to 1.2.2026 or v2026-03-03.",
        "See INC-2026-03-03, backup_2026-03-03.sql and logs/2026/03/03.",
        "It was 03/04/2026, or 31 February 2026-02-31.",
        "We meet every Monday on the 3rd floor.",
        "Written in Spring, it may fall over.",
    ],
)
def test_lookalikes_are_not_dates(text):
    assert [found for found in read(text) if found[0] != "February"] == []


def test_several_dates_come_in_order():
    assert [found[0] for found in read("between March and May, then on 2 June")] == ["March", "May", "2 June"]


def test_days_are_counted_in_utc():
    late = datetime(2026, 6, 17, 20, tzinfo=timezone(timedelta(hours=-8)))
    assert read("today", at=late) == [("today", "2026-06-18", 1)]


WORDS = st.sampled_from(["in", "last", "May", "mid-", "31", "Feb", "999", "years", "ago", "Q4", "frİday", "the", "٣"])


@given(st.text() | st.lists(WORDS).map(" ".join), st.datetimes(), st.sampled_from(["past", "future"]))
def test_any_text_gives_well_formed_spans(text, at, prefer):
    for span in find_dates(text, at, prefer):
        assert 0 <= span.begin < span.end <= len(text)
        assert span.start < span.stop
