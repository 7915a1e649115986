import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from graphmem import Claim
from graphmem._documents.formats import parse
from graphmem._documents.parsed import OtherContentError, UnreadableFileError

CLEAN = 'text,date,importance\n"Ash owns fares, for now.",2026-01-23,0.8\n"Elm said ""no"".",2026-03-04,0.25\n'


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


def unplaced(text, name="notes.csv"):
    return [replace(chunk, line=None) for chunk in parse(text, name).chunks]


def dates(*values):
    text = "text;date\n" + "".join(f"A note.;{value}\n" for value in values)
    return [chunk.occurred_at for chunk in parse(text, "notes.csv").chunks]


def refusal(text, name="notes.csv"):
    with pytest.raises(UnreadableFileError) as caught:
        parse(text, name)
    assert not isinstance(caught.value, OtherContentError)
    return str(caught.value)


def test_a_row_takes_the_options_of_remember_and_keeps_the_rest_as_metadata():
    options = {"kind": "semantic", "key": "k", "source": "chat", "speaker": "Ana", "thread": "t", "trust": "untrusted"}
    row = {"content": "I live in Leeds.", "at": "2026-01-10T10:00+01:00", "tags": ["a", "b"], "id": 7, **options}
    (chunk,) = parse("\n" + lines(row | {"metadata": {"room": 4}, "expires": "2027-01-01"}), "notes.jsonl").chunks
    assert (chunk.text, chunk.line, chunk.tags) == ("I live in Leeds.", 2, ("a", "b"))
    assert {name: getattr(chunk, name) for name in options} == options
    assert (chunk.occurred_at, chunk.expires_at) == (utc(2026, 1, 10, 9), utc(2027, 1, 1))
    assert chunk.metadata == {"id": 7, "room": 4}
    assert not chunk.skip_extraction


def test_claims_take_the_place_of_extraction_even_when_there_are_none():
    claim = {"subject": "fares", "predicate": "runs_on", "object": "rack-1", "object_type": "host"}
    rows = {"text": "Inventory.", "claims": [claim | {"valid_to": "2026-05-01"}]}, {"text": "Noise.", "claims": []}
    stated, empty = parse(lines(*rows), "notes.jsonl").chunks
    assert stated.claims == (Claim(**claim, valid_to=utc(2026, 5, 1)),)
    assert (empty.claims, empty.skip_extraction) == ((), True)


def test_an_object_under_an_options_name_is_metadata():
    (chunk,) = parse(lines({"text": "Hello.", "author": {"id": 3}, "score": float("nan")}), "notes.jsonl").chunks
    assert (chunk.author, chunk.metadata) == (None, {"author": {"id": 3}})


@pytest.mark.parametrize(
    "text",
    [
        '{"text": "One."}\n\n\ufeff{"text": "Two\u2028lines."}',
        '{\n  "text": "One."\n}\n{\n  "text": "Two\u2028lines."\n}\n',
        '[{"text": "One."},\n{"text": "Two\u2028lines."}]',
        '```json\n{"Text": "One."},\n# a remark\n{"Text": "Two\u2028lines."}\n```\n',
    ],
)
def test_json_rows_read_the_same_however_they_are_laid_out(text):
    assert [chunk.text for chunk in parse(text, "notes.jsonl").chunks] == ["One.", "Two\u2028lines."]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"text": "cut sho', "not valid JSON"),
        ('{"id": 2}', "no text"),
        ("42", "no text"),
        ('{"text": "x", "at": "soon"}', "2026-03-01"),
        ('{"text": "x", "importance": 7}', "from 0 to 1"),
        ('{"text": "x", "trust": "high"}', "trusted or untrusted"),
        ('{"text": "x", "claims": [{"subject": "a"}]}', "a subject, a predicate and an object"),
        ('{"text": "x", "claims": [{"subject": "a", "predicate": "b", "object": "c", "to": 1}]}', "unknown field"),
        ('{"text": "x\\ud83d"}', "half of a character"),
        ('{"text": "x", "key": "' + "k" * 2_000 + '"}', "over the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_one_broken_row_refuses_the_file_with_its_line(row, cause):
    message = refusal(f'{{"text": "Fine."}}\n{row}\n{{"text": "Fine too."}}\n', "notes.jsonl")
    assert message.startswith("line 2: ")
    assert cause in message


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (lines({"question": "Why?", "file": "a.md"}), "questions.jsonl"),
        ("[1, 2]\n[3, 4]\n", "numbers.jsonl"),
        ("field,type\nid,int\ntext,string\n", "schema.csv"),
        ("Summary\nmonth,cost\nMay,3\nJune,4\n", "costs.csv"),
        ("name,team\nAna,Ash\n", "people.csv"),
    ],
)
def test_a_file_of_something_else_names_the_column_wanted(text, name):
    with pytest.raises(OtherContentError, match="text"):
        parse(text, name)


@pytest.mark.parametrize(
    "text",
    [
        'text;date;importance\nAsh owns fares, for now.;23.01.2026;0,8\n"Elm said ""no"".";04.03.2026;0,25\n',
        'text\tdate\timportance\nAsh owns fares, for now.\t1/23/26\t80%\nElm said "no".\t3/4/26\t25%\n',
        'sep=|\ntext|date|importance\nAsh owns fares, for now.|23/01/2026|.8\nElm said "no".|04/03/2026|.25\n',
        "Notes,,\nDescription,Weekly export,\n,,\n" + CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("text,date,importance", " Text , Occurred At (UTC),IMPORTANCE,,"),
        CLEAN.replace('",2026', '"  ,  2026').replace('\n"', '\n  "'),
        CLEAN.replace("0.8\n", "0.8\n\ufefftext,date,importance\n"),
        CLEAN + "# 2 rows\n",
        CLEAN + "Total,,1.05\n",
        f"```csv\n{CLEAN}```\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert unplaced(text) == unplaced(CLEAN)
    assert [(chunk.text, chunk.occurred_at, chunk.importance) for chunk in unplaced(text)] == [
        ("Ash owns fares, for now.", utc(2026, 1, 23), 0.8),
        ('Elm said "no".', utc(2026, 3, 4), 0.25),
    ]


def test_a_row_is_cited_where_it_starts_and_may_be_long():
    long = "word " * 50_000 + "end"
    chunks = parse(f'Title\n\nid,text,tags\n1,"Two\nlines.","a; b"\n2,{long},\n', "notes.csv").chunks
    assert [(c.line, c.text, c.tags) for c in chunks] == [(4, "Two\nlines.", ("a", "b")), (6, long, ())]


@pytest.mark.parametrize("header", ["text", "Notes"])
def test_with_one_column_commas_are_text(header):
    chunks = unplaced(f'{header}\nOne, two; three.\n"Four, five."\nSix.\n')
    assert [chunk.text for chunk in chunks] == ["One, two; three.", "Four, five.", "Six."]


def test_columns_with_no_name_or_the_same_name_lose_nothing():
    (chunk,) = unplaced("text,ref,ref,\nA note.,1,2,3\n")
    assert chunk.metadata == {"ref": "1", "ref 3": "2", "column 4": "3"}


def test_a_text_may_open_with_a_quotation():
    chunks = unplaced('text,id\n"Atlas" is "down".,1\n"So, ""yes"".",2\n')
    assert [chunk.text for chunk in chunks] == ['"Atlas" is "down".', 'So, "yes".']


def test_the_next_likeliest_column_stands_in_for_an_empty_one():
    chunks = unplaced("summary,description\nShort.,\nShort.,Long.\n")
    assert [(chunk.text, chunk.title) for chunk in chunks] == [("Short.", None), ("Long.", "Short.")]


def test_what_is_left_out_is_reported():
    parsed = parse("text,pinned\nA note.,yes\n,no\n", "notes.csv")
    assert [chunk.text for chunk in parsed.chunks] == ["A note."]
    assert "line 3" in parsed.warnings[0]
    assert "cannot set pinned" in parsed.warnings[1]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("text,source\nFine.,a\nOne, two,b\n", "line 3: the row has 3 values"),
        ('text,source\nFine.,a\n"Cut short,b\nFine.,c\n', "line 3: a quoted value"),
        ("text,source\n,a\n,b\n", "line 2: this row and all the others have no text"),
    ],
)
def test_a_broken_table_is_refused_whole(text, start):
    assert refusal(text).startswith(start)


@pytest.mark.parametrize(
    "value", ["2026/3/4", "2026.03.04", "20260304", "4 March 2026", "Wed, March 4th, 2026", "04-Mar-26", "46085"]
)
def test_spellings_of_a_day(value):
    assert dates(value) == [utc(2026, 3, 4)]


@pytest.mark.parametrize(
    "value",
    [
        "2026-03-04 6:00 PM",
        "2026-03-04 18:00:00 UTC",
        "Wed, 04 Mar 2026 19:00:00 +0100",
        "Wed Mar 04 2026 20:00:00 GMT+0200 (Eastern European Standard Time)",
        "4 Mar 2026 10:00 PST",
        "4.3.2026 18:00",
        "2026-03-04 18.00",
        "04.03.2026 18.00.00",
        "2026-03-04 19:00:00 +0100 CET",
        "2026-03-04 1:00 pm est",
        "46085,75",
        "1772647200",
        "1772647200000",
        "202603041800",
    ],
)
def test_spellings_of_a_moment(value):
    assert dates(value) == [utc(2026, 3, 4, 18)]


def test_a_time_column_completes_the_date():
    (chunk,) = unplaced("Date,Time,Note\n2026-03-04,18:00,A note.\n")
    assert (chunk.occurred_at, chunk.metadata) == (utc(2026, 3, 4, 18), None)


def test_the_whole_column_settles_day_and_month():
    assert dates("03/04/2026", "n/a", "25/04/2026") == [utc(2026, 4, 3), None, utc(2026, 4, 25)]
    assert dates("03/04/2026", "04/25/2026") == [utc(2026, 3, 4), utc(2026, 4, 25)]
    assert dates("25/04/2026", "2026/03/04")[1] == utc(2026, 3, 4)


@pytest.mark.parametrize(
    ("values", "start"),
    [
        (["05/05/2026", "03/04/2026"], "line 3: 03/04/2026 could have the day or the month first"),
        (["25/04/2026", "04/25/2026"], "line 2: the day comes first here, but the month does on line 3"),
        (["26-03-04"], "line 2: 26-03-04 could start or end with the year"),
        (["4 March 2026 10:00 IST"], "line 2: the date has an unclear time zone"),
        (["4 March"], "line 2: the date is not a whole date"),
        (["March 2026"], "line 2: the date is not a whole date"),
        (["2026-02-30"], "line 2: the date (2026-02-30) is not"),
        (["2026-03-04 - 2026-03-08"], "line 2: the date (2026-03-04 - 2026-03-08) is not"),
        (["2026"], "line 2: the date (2026) is not"),
        (["03 04 2026"], "line 2: the date (03 04 2026) is not"),
    ],
)
def test_a_date_is_never_guessed(values, start):
    with pytest.raises(UnreadableFileError) as caught:
        dates(*values)
    assert str(caught.value).startswith(start)
