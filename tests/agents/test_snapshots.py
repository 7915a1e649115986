import json
import os
from datetime import timedelta

import pytest

from graphmem import Event, FailedPreconditionError, Filter, InvalidArgumentError, NotFoundError, Observation

ODD = "Line one\r\nline\u2028two, e\u0301 and é, 茶, ```, \x1a"


@pytest.fixture
def copy(client):
    return client.with_namespace(f"{client.namespace}/copy")


@pytest.fixture
def exported(client, tmp_path):
    """The path and decoded lines of a small snapshot, whose last memory is restored in a request of its own."""
    client.remember_many(Observation(f"Note {n}.", metadata={"pad": "x" * 60_000}, claims=[]) for n in range(3))
    client.threads.append("run", "hello")
    client.admin.export(tmp_path / "small.jsonl")
    return tmp_path / "small.jsonl", [json.loads(line) for line in (tmp_path / "small.jsonl").read_text().splitlines()]


def fill(client, clock, state, folder):
    page = folder / "gate.md"
    page.write_text("# Gate\n\ngate-sync depends on depot-db.\n\n## Steps\n\n1. Stop it.\n2. Start it.\n")
    client.ingest(page, occurred_at=clock.now)
    client.forget(client.remember("This leaves a gap in the numbering.").id)
    for owner in ("ash", "elm", "ash"):
        clock.advance(days=1)
        state(f"{owner} owns gate-sync")
    page.write_text(page.read_text().replace("depot-db", "fare-db"))
    client.ingest(page, occurred_at=clock.now)
    state("kiosk calls printer")
    state("kiosk calls till")
    client.retract("kiosk", "calls", "printer")
    client.retract("kiosk", "calls", "till")
    state("kiosk calls till", text="It does call the till now.")
    client.alias("turnstile", of="gate-sync")
    state("turnstile runs_on depot-01")
    for text in ("light", "dark"):
        client.remember(text, key="theme", pinned=True)
    odd = client.remember(ODD, tags=["é"], metadata={"sent_at": "soon", "n": [1, 1.0, None]}, author="a", run="r").id
    client.feedback(odd, helped=True)
    client.update(client.remember("Derived.", derived_from=[odd]).id, archived=True, confirm=True)
    client.remember("Soon gone.", expires_at=clock.now + timedelta(days=1))
    client.remember_many(Observation(f"Reading {n}.", claims=[]) for n in range(510))
    client.threads.append("a", [f"Step {n}." for n in range(500)])
    client.threads.append("b", [Event("I prefer tea.", role="user"), Event(ODD, metadata={"at": 1})])
    client.threads.reflect("b")
    client.threads.append("b", [f"Step {n}." for n in range(600)])
    client.threads.compact("b", keep=3)
    client.threads.set_scratch("c", {"due_at": "Friday"})
    client.recall("gate-sync")
    client.admin.set_size_budget(9_000)
    client.admin.set_write_mode("review", allow_kinds=["alert"])
    state("oak owns gate-sync", author="bot")
    clock.advance(days=2)


def test_export_restore_export_gives_the_same_bytes_and_the_same_facts(client, copy, clock, state, tmp_path):
    fill(client, clock, state, tmp_path)

    written = client.admin.export(tmp_path / "first.jsonl")
    read = copy.admin.restore(tmp_path / "first.jsonl")
    copy.admin.export(tmp_path / "second.jsonl")

    assert (written, written.threads) == (read, 3)
    first = (tmp_path / "first.jsonl").read_bytes()
    assert first.split(b"\n") == (tmp_path / "second.jsonl").read_bytes().split(b"\n")
    lines = list(map(json.loads, first.splitlines()))
    assert {line.get("status") for line in lines} == {None, "active", "superseded", "archived", "replaced", "pending"}
    assert list(copy.facts(history=True)) == list(client.facts(history=True))
    assert [fact.object for fact in copy.facts(subject="kiosk")] == ["till"]
    assert list(copy.entities()) == list(client.entities())
    for thread in "abc":
        assert copy.threads.read(thread, originals=True) == client.threads.read(thread, originals=True)
    assert (
        copy.context("gate-sync", budget=900, thread="b").text
        == client.context("gate-sync", budget=900, thread="b").text
    )

    (pending,) = copy.memories(filter=Filter(status="pending"))
    copy.review(pending.id, approve=True, reviewer="noor")
    assert [fact.subject for fact in copy.facts(predicate="owns")] == ["oak"]
    copy.admin.set_write_mode("open")
    assert len(copy.ingest(tmp_path / "gate.md").unchanged) == 1
    assert copy.remember("dark", key="theme").outcome == "duplicate"
    assert copy.forget(filter=Filter(author="a")).count == 2


def test_an_empty_namespace_round_trips(client, copy, tmp_path):
    client.admin.export(tmp_path / "empty.jsonl")

    assert copy.admin.restore(tmp_path / "empty.jsonl").memories == 0


def replaced(lines, index, **fields):
    return [{**line, **fields} if number == index else line for number, line in enumerate(lines)]


DAMAGE = {
    "cut short": lambda lines: lines[:-1],
    "a line missing": lambda lines: lines[:2] + lines[3:],
    "no header": lambda lines: lines[1:],
    "a memory twice": lambda lines: replaced(lines, 3, id=lines[1]["id"]),
    "an unknown line": lambda lines: replaced(lines, 3, type="dream"),
    "an unknown field": lambda lines: replaced(lines, 3, mood="glum"),
    "a bad time": lambda lines: replaced(lines, 3, occurred_at="soon"),
    "no time": lambda lines: replaced(lines, 3, occurred_at=None),
    "a word for a number": lambda lines: replaced(lines, 3, importance="high"),
    "a list for an object": lambda lines: replaced(lines, 3, metadata=[1]),
    "a thread longer than its events": lambda lines: replaced(lines, 5, length=9),
    "events of no thread": lambda lines: replaced(lines, 5, id="other", length=0),
}


def test_a_damaged_snapshot_stores_nothing(copy, exported):
    path, lines = exported
    accepted = []
    for name, damage in DAMAGE.items():
        path.write_text("".join(f"{json.dumps(line)}\n" for line in damage(lines)))
        with pytest.raises(InvalidArgumentError) as raised:
            copy.admin.restore(path)
        if raised.value.reason != "BAD_SNAPSHOT" or list(copy.memories()):
            accepted.append(name)
    assert accepted == []
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    assert copy.admin.restore(path).memories == 3


def test_a_snapshot_cut_in_mid_line_stores_nothing(copy, exported):
    path, _ = exported
    path.write_bytes(path.read_bytes()[:150_000])

    with pytest.raises(InvalidArgumentError, match="not a whole snapshot"):
        copy.admin.restore(path)
    assert list(copy.memories()) == []


def test_a_newer_snapshot_asks_for_an_upgrade_and_stores_nothing(copy, exported):
    path, lines = exported
    path.write_text("".join(f"{json.dumps(line)}\n" for line in replaced(lines, 0, version=99)))

    with pytest.raises(FailedPreconditionError, match="Upgrade"):
        copy.admin.restore(path)
    assert list(copy.memories()) == []


def test_restore_needs_an_empty_namespace_and_a_file(client, exported, tmp_path):
    with pytest.raises(FailedPreconditionError, match="not empty"):
        client.admin.restore(exported[0])
    with pytest.raises(NotFoundError):
        client.admin.restore(tmp_path / "missing.jsonl")
    assert len(list(client.memories())) == 3


def test_export_writes_through_a_link_and_replaces_only_files(client, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real.jsonl")
    os.mkfifo(tmp_path / "pipe")

    client.admin.export(tmp_path / "link")

    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real.jsonl").stat().st_mode & 0o777 == 0o600
    for name in ("pipe", "missing/file", "."):
        with pytest.raises(FailedPreconditionError, match="Cannot write"):
            client.admin.export(tmp_path / name)


def test_the_markdown_export_changes_only_when_memory_does(client, copy, clock, state, tmp_path):
    def markdown(of):
        of.admin.export(tmp_path / "memory.md", format="markdown")
        return (tmp_path / "memory.md").read_text()

    state("ash owns gate-sync")
    client.remember("```\n# Not a heading", trust="untrusted", metadata={"state": "open"})
    first = markdown(client)
    client.recall("gate-sync")
    client.admin.export(tmp_path / "all.jsonl")
    copy.admin.restore(tmp_path / "all.jsonl")
    clock.advance(days=30)

    assert markdown(client) == markdown(copy) == first
    assert "- `ash` `owns` `gate-sync`\n" in first
    assert 'metadata `{"state": "open"}`, untrusted\n\n````text\n```\n# Not a heading\n````\n' in first
    client.remember("One more.")
    assert markdown(client).startswith(first)
