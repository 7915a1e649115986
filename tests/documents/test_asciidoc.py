from datetime import UTC, datetime

import pytest

from graphmem._documents.formats import parse
from graphmem._documents.parsed import UnreadableFileError


def shown(text):
    return "\n".join(chunk.text for chunk in parse(text, "page.adoc").chunks)


PAGE = """\
// a comment
= Billing
Ana Silva
v1.2, 2024-03-05: Second draft
:db: orders-db

It reads {db}.

[[restart]]
== Restart

. Drain:
+
[source,sh]
----
# slowly
== not a heading
----
. Wait.
.. Watch.
. Go on.
"""


def test_sections_attributes_and_steps_become_markdown():
    parsed = parse(PAGE, "page.adoc")
    first, second = parsed.chunks
    assert parsed.date == datetime(2024, 3, 5, tzinfo=UTC)
    assert (first.title, first.line) == ("Billing", 2)
    assert first.text.endswith("\n\nIt reads orders-db.")
    assert (second.headings, second.line) == (("Billing", "Restart"), 10)
    assert second.text == (
        "## Restart\n\n1. Drain:\n\n   ```sh\n   # slowly\n   == not a heading\n   ```\n\n"
        "2. Wait.\n   1. Watch.\n3. Go on."
    )


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        (
            "See https://example.com[the site^], <<a,disks>>, xref:b.adoc[pods].",
            "See [the site](https://example.com), disks, pods.",
        ),
        ("Press btn:[Save] in menu:File[Open], then `+link:a[b]+`.", "Press Save in File > Open, then `link:a[b]`."),
        ("GET /users/{id} calls std::sort.", "GET /users/{id} calls std::sort."),
        ("image::plan.png[The plan, 200]", "The plan"),
        ("Owner:: Payments\nDepends on::\n  orders-db", "Owner: Payments\n\nDepends on: orders-db"),
        ("[WARNING]\n====\nNo way back.\n====", "WARNING:\n\nNo way back."),
        ("One.\n\n////\nHidden.\n////\n\nifdef::cloud[]\nTwo.\nendif::[]", "One.\n\nTwo."),
        ("Run:\n\n  # as root\n  reboot", "Run:\n\n```\n  # as root\n  reboot\n```"),
        ("[source,sh]\n# as root\nreboot", "```sh\n# as root\nreboot\n```"),
        ("////\nNever closed.", "```\nNever closed.\n\n```"),
        (
            '[cols="1,2"]\n|===\nh|Name\nh|Owner\n\n|a\n|b\nand c\n|===',
            "| Name | Owner |\n| --- | --- |\n| a | b and c |",
        ),
        ("|===\n|A |B\n.2+|a |x\n|y\n2+|both\n|===", "| A | B |\n| --- | --- |\n| a | x |\n| a | y |\n| both |  |"),
        ("Restart\n-------\nDrain it.", "## Restart\n\nDrain it."),
        ("Run:\n----\nreboot\n----", "Run:\n\n```\nreboot\n```"),
        (',===\nA,B\n"a, b",c\n,===', "| A | B |\n| --- | --- |\n| a, b | c |"),
    ],
)
def test_markup_keeps_its_text(written, seen):
    assert shown(written) == seen


def test_includes_are_never_followed(tmp_path):
    other = tmp_path / "other.adoc"
    other.write_text("elsewhere")
    parsed = parse(f"Here.\n\ninclude::{other}[]", "page.adoc")
    assert [chunk.text for chunk in parsed.chunks] == ["Here."]
    assert "includes were not read" in parsed.warnings[0]


def test_an_ambiguous_date_is_a_warning():
    parsed = parse("= Billing\n:revdate: 03/04/2024\n\nText.", "page.adoc")
    assert parsed.date is None
    assert "'revdate'" in parsed.warnings[0]


@pytest.mark.parametrize("unit", ["x", "link:x", "<<x", "`+x", "[[x", "{x"])
def test_one_enormous_line_loses_nothing(unit):
    assert shown(unit * 20_000).replace("\n", "") == unit * 20_000


@pytest.mark.parametrize(
    ("text", "reason"), [(":a: xx\n" + ":a: {a}{a}\n" * 60, "attributes expand"), ("|===\n" + "9.99+|a " * 99, "span")]
)
def test_a_small_file_that_would_fill_memory_is_refused(text, reason):
    with pytest.raises(UnreadableFileError, match=reason):
        parse(text, "page.adoc")
