"""An embedded store runs its models a batch ahead, and no caller can tell."""

import subprocess
import sys

import pytest

import graphmem
from graphmem import Observation
from graphmem._client import batches
from graphmem._write.analysis import Analyser


@pytest.fixture(autouse=True)
def batches_of_two(monkeypatch):
    monkeypatch.setattr(batches, "_ITEMS", 2)


def notes(count):
    return [Observation(f"web-{number} calls orders-db.") for number in range(count)]


def test_batches_are_stored_in_order_with_their_facts(client):
    owners = [Observation(f"The {team} team owns orders-db.", key="owner") for team in ("Atlas", "Borealis", "Cedar")]
    results = client.remember_many([*notes(5), *owners, *notes(1)])
    assert [result.outcome for result in results] == ["stored"] * 8 + ["duplicate"]
    assert [client.get(result.id).text for result in results[:5]] == [note.text for note in notes(5)]
    assert client.get(key="owner").text == owners[-1].text
    assert {fact.subject for fact in client.facts(predicate="calls")} == {f"web-{number}" for number in range(5)}


@pytest.mark.parametrize("bad", [Observation(""), Observation("Fine.", importance="high"), "not an observation"])
def test_nothing_after_a_bad_item_is_stored(client, bad):
    with pytest.raises(graphmem.InvalidArgumentError) as caught:
        client.remember_many([*notes(7), bad, *notes(12)[7:]])
    assert "first 6 observations are stored" in str(caught.value)
    assert [memory.text for memory in client.memories()] == [note.text for note in notes(6)]


def test_what_came_before_a_failing_source_is_stored(client):
    def source():
        yield from notes(7)
        raise OSError

    with pytest.raises(OSError):
        client.remember_many(source())
    assert len(list(client.memories())) == 6


def test_the_models_see_each_text_once_and_no_secret(embedded, monkeypatch):
    seen, embed = [], Analyser.embed

    def watched(self, records):
        seen.extend(record.memory.text for record in records)
        return embed(self, records)

    monkeypatch.setattr(Analyser, "embed", watched)
    secret = Observation("Connect with postgres://app:hunter2hunter2@db-1/orders today.")
    results = embedded.remember_many([*notes(4), notes(4)[3], secret, notes(1)[0]])
    assert results[5].redacted
    assert seen == [memory.text for memory in embedded.memories()]
    assert "hunter2" not in "".join(seen)


def test_closing_midway_says_how_much_is_stored(tmp_path):
    client = graphmem.open(tmp_path)

    def source():
        yield from notes(7)
        client.close()
        yield from notes(12)[7:]

    with pytest.raises(graphmem.FailedPreconditionError, match="first 4 observations are stored"):
        client.remember_many(source())
    with graphmem.open(tmp_path) as reopened:
        assert len(list(reopened.memories())) == 4


def test_a_script_can_still_write_as_it_exits(tmp_path):
    script = """
import atexit, graphmem, sys
client = graphmem.open(sys.argv[1], config={"models": {"embedder": "hashing"}})
client.remember("web-1 calls orders-db.")
atexit.register(client.remember, "web-2 calls orders-db.")
atexit.register(client.remember_many, [graphmem.Observation(f"Reading {n}.", claims=[]) for n in range(300)])
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
    with graphmem.open(tmp_path, config={"models": {"embedder": "hashing"}}) as client:
        assert len(list(client.memories())) == 302
