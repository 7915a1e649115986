import os
from datetime import UTC, datetime

import pytest

from graphmem import Filter

JAN, FEB, MAR = (f"2025-0{month}-01" for month in range(1, 4))
PAGE = "# Tickets\n\nAn overview.\n\n## Calls\n\nSome words first.\nticket-web calls fare-rules.\n"


def outcomes(report):
    names = ("added", "updated", "unchanged", "removed", "skipped")
    return {name: [each.source for each in getattr(report, name)] for name in names if getattr(report, name)}


def test_a_page_is_cut_at_headings_and_cited_by_line(client, write):
    report = client.ingest(write("sub/tickets.md", PAGE))
    assert [(each.source, each.chunks) for each in report.added] == [("docs/sub/tickets.md", 2)]
    chunks = [(memory.title, memory.headings, memory.line) for memory in client.memories()]
    assert chunks == [("Tickets", ("Tickets",), 1), ("Tickets", ("Tickets", "Calls"), 5)]
    (evidence,) = next(client.facts(predicate="calls")).evidence
    assert (evidence.source, evidence.line) == ("docs/sub/tickets.md", 8)


def test_a_chunk_that_only_moved_keeps_its_id_and_date_and_gets_its_new_line(client, write, history):
    client.ingest(write("a.md", PAGE), occurred_at=JAN)
    before = list(client.memories())[1]
    client.ingest(write("a.md", PAGE.replace("An overview.", "A longer\n\noverview.")), occurred_at=FEB)
    assert (client.get(before.id).occurred_at, client.get(before.id).line) == (before.occurred_at, 7)
    assert next(client.facts(predicate="calls")).evidence[0].line == 10
    assert history(predicate="calls") == [("ticket-web", JAN, None)]


def test_syncing_an_edited_folder_twice(client, write):
    write("port.md", "The gateway listens on port 8080.")
    write("steps.md", "1. Drain the node.\n2. Flush the zebra.\n3. Reboot.")
    write("same.txt", "Nothing changes here.")
    docs = write("gone.md", "The walrus is obsolete.")
    client.ingest(docs)
    client.recall("port")
    write("port.md", "The gateway listens on port 9090.")
    write("steps.md", "1. Drain the node.\n2. Reboot.")
    (docs / "gone.md").unlink()
    stored, preview = list(client.memories()), client.ingest(docs, prune=True, dry_run=True)
    assert list(client.memories()) == stored
    assert client.ingest(docs, prune=True) == preview
    expected = {
        "updated": ["docs/port.md", "docs/steps.md"],
        "unchanged": ["docs/same.txt"],
        "removed": ["docs/gone.md"],
    }
    assert outcomes(preview) == expected
    found = " ".join(hit.memory.text for hit in client.recall("8080 zebra walrus").hits)
    assert "9090" in found and not any(word in found for word in ("8080", "zebra", "walrus"))
    stored = list(client.memories())
    assert list(outcomes(client.ingest(docs, prune=True))) == ["unchanged"]
    assert list(client.memories()) == stored and client.admin.status().documents == 3


def test_what_has_gone_is_removed_only_from_the_folders_given(client, write):
    write("one/a.md", "First.")
    docs = write("one-more/b.md", "Second.")
    client.ingest([docs / "one", str(docs / "one-more")])
    (docs / "one-more/b.md").unlink()
    assert not client.ingest(docs / "one", prune=True).removed and client.admin.status().memories == 2
    assert client.ingest(docs).removed and client.admin.status().memories == 1


def test_a_claim_that_a_page_drops_ends_and_may_come_back(client, write, history):
    both, one = "ticket-web calls fare-rules. kiosk-ui calls fare-rules.", "ticket-web calls fare-rules."
    for text, at in ((both, JAN), (one, FEB), (both, MAR)):
        client.ingest(write("a.md", text), occurred_at=at)
    assert sorted(history()) == [("kiosk-ui", JAN, FEB), ("kiosk-ui", MAR, None), ("ticket-web", JAN, None)]
    assert [memory.text for memory in client.memories()] == [both]


def test_editing_a_stale_page_does_not_revive_its_owner(client, write, held):
    client.ingest(write("a.md", "Team Ash owns ledger-api."), occurred_at=JAN)
    client.remember("ledger-api is now owned by Team Elm.", occurred_at=FEB)
    client.ingest(write("a.md", "Team Ash owns ledger-api. A typo was fixed."), occurred_at=MAR)
    assert held(predicate="owns") == ["Team Elm owns ledger-api"]


def test_an_emptied_page_states_nothing(client, write, held):
    client.ingest(write("a.md", "ticket-web calls fare-rules."), occurred_at=JAN)
    assert outcomes(client.ingest(write("a.md", ""), occurred_at=FEB)) == {"updated": ["docs/a.md"]}
    assert held() == list(client.memories()) == []


def test_a_forgotten_page_can_be_ingested_again(client, write):
    docs = write("a.md", PAGE)
    client.ingest(docs)
    assert client.forget(filter=Filter(source="docs/a.md")).count == 2
    client.ingest(docs, revive=True)
    assert client.admin.status().memories == 2


def test_other_files_are_passed_over_and_unreadable_ones_skipped(client, write):
    for name in ("logo.png", "binary.txt", ".git/notes.md"):
        write(name, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(1, 200)))
    docs = write("fine.MD", "Fine.")
    report = client.ingest([docs, docs / "fine.MD"])
    assert outcomes(report) == {"added": ["docs/fine.MD"], "skipped": ["docs/binary.txt"]}
    assert report.passed_over == 1 and report.skipped[0].reason


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_are_read_however_they_were_saved(client, write, encoding):
    text = "The keys are at the front desk, so ask José at the café.\r\nIt’s open all day, and a spare one costs £5."
    client.ingest(write("a.txt", text.encode(encoding)))
    assert [memory.text for memory in client.memories()] == [text.replace("\r", "")]


def test_text_is_dated_by_its_file_and_progress_is_reported(client, write):
    modified, seen = datetime(2024, 5, 6, tzinfo=UTC), []
    path = write("a.md", "Words.") / "a.md"
    os.utime(path, (modified.timestamp(),) * 2)
    client.ingest(path, progress=seen.append)
    assert [(memory.source, memory.occurred_at) for memory in client.memories()] == [("a.md", modified)]
    assert (seen[0].done, seen[-1].done, seen[-1].total) == (0, 1, 1)


def test_more_than_a_page_of_files_is_unchanged_the_second_time(client, write):
    for n in range(510):
        docs = write(f"{n}.md", "")
    assert len(client.ingest(docs).added) == len(client.ingest(docs).unchanged) == 510


def test_a_page_put_back_to_an_older_file_states_only_what_that_file_does(client, write, held):
    for callee, at in (("fare-rules", FEB), ("seat-map", MAR), ("fare-rules", JAN), ("bag-drop", JAN)):
        client.ingest(write("a.md", f"ticket-web depends on {callee}."), occurred_at=at)
        assert held() == [f"ticket-web depends_on {callee}"]


def test_pruning_a_page_ends_its_facts_and_forgetting_it_takes_their_history(client, write, held):
    client.ingest(write("a.md", "ticket-web calls fare-rules."), occurred_at=JAN)
    docs = write("a.md", "ticket-web calls seat-map.")
    client.ingest(docs, occurred_at=FEB)
    (docs / "a.md").unlink()
    client.ingest(write("b.md", "Another page."), prune=True)
    assert held() == []
    assert len(held(history=True)) == 2
    (source,) = {each.source for fact in client.facts(history=True) for each in fact.evidence}
    client.forget(filter=Filter(source=source))
    assert held(history=True) == list(client.memories(filter=Filter(status="replaced"))) == []


def test_an_ending_that_a_page_stops_mentioning_still_holds(client, write, held):
    client.remember("ticket-web calls fare-rules.", occurred_at=JAN)
    client.ingest(write("news.md", "ticket-web no longer calls fare-rules."), occurred_at=FEB)
    client.ingest(write("news.md", "Nothing new."), occurred_at=MAR)
    assert held() == []
