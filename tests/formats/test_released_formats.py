"""What each format stored opens whole. `make.py` wrote the fixtures."""

import gzip
import json
from pathlib import Path

import pytest

import graphmem
from graphmem._ledger.schema import FORMAT_VERSION

CONFIG = {"models": {"embedder": "hashing"}}


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def fixtures(request):
    return Path(__file__).parent / str(request.param)


@pytest.fixture
def opened(fixtures, tmp_path):
    (tmp_path / "ledger.sqlite3").write_bytes(gzip.decompress((fixtures / "ledger.sqlite3.gz").read_bytes()))
    with graphmem.open(tmp_path, config=CONFIG) as client:
        yield client


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def as_far_as(old, new, is_row=False):
    """A later format may add fields: to a line, and at the end of a reading's rows."""
    if isinstance(old, dict):
        return {name: as_far_as(old[name], new[name], name == "reading") for name in old}
    if is_row and isinstance(old, list):
        return [as_far_as(*pair, True) for pair in zip(old, new, strict=False)]
    return new


def assert_whole(client, fixtures, tmp_path):
    client.admin.export(tmp_path / "again.jsonl")
    for old, new in zip(lines(fixtures / "export.jsonl")[1:], lines(tmp_path / "again.jsonl")[1:], strict=True):
        assert old == as_far_as(old, new)
    assert sorted((f.subject, f.predicate, f.object, bool(f.valid_to)) for f in client.facts(history=True)) == [
        ("Team Ash", "owns", "fare-rules", True),
        ("Team Oak", "owns", "fare-rules", False),
        ("fare-rules", "reads_from", "geo-db", False),
        ("ticket-web", "calls", "fare-rules", False),
        ("ticket-web", "calls", "seat-map", True),
        *[("user", "lives_in", "Narva", False), ("user", "lives_in", "Tartu", True)] * (int(fixtures.name) >= 3),
    ]
    assert [answer.entity for answer in client.impact("zones").answers] == ["fare-rules", "ticket-web"]
    assert client.recall("printed", strategy="semantic").hits[0].memory.page == 2
    client.remember("Team Elm took over fare-rules from Team Oak.", occurred_at="2025-09-01")
    assert [fact.subject for fact in client.facts(predicate="owns")] == ["Team Elm"]


def test_a_store_opens(opened, fixtures, tmp_path):
    assert [token.name for token in opened.admin.tokens()] == ["reader"]
    assert [memory.text for memory in opened.with_namespace("acme/other").memories()] == ["Another tenant's note."]
    assert_whole(opened, fixtures, tmp_path)


def test_an_export_restores(fixtures, tmp_path):
    with graphmem.open(tmp_path / "store", config=CONFIG) as client:
        client.admin.restore(fixtures / "export.jsonl")
        assert_whole(client, fixtures, tmp_path)
