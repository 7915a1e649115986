"""Changes wait in memory, and are written to the engines on another thread while reads go on."""

import random
import threading

import pytest

import graphmem
from graphmem import Claim, Filter, Observation
from graphmem._index.windows_table import WindowsTable
from graphmem._read.search import _pipeline

CONFIG = {"models": {"embedder": "hashing"}}


def note(number, **options):
    claim = Claim(subject=f"svc-{number}", predicate="calls", object="hub")
    return Observation(f"Caller word{number}x reaches the hub.", claims=[claim], **options)


def found(client, **options):
    return {hit.memory.id for hit in client.recall("caller", strategy="semantic", limit=1000, **options).hits}


@pytest.fixture
def eager(folder, monkeypatch):
    """A store where every change makes upkeep due, and a small table gets a vector index."""
    monkeypatch.setattr("graphmem._index.search._DUE_AT", 1)
    monkeypatch.setattr("graphmem._index.graph._DUE_AT", 1)
    monkeypatch.setattr("graphmem._index.windows_table._INDEX_VECTORS_FROM", 20)
    with graphmem.open(folder, config=CONFIG) as client:
        yield client


def test_reads_and_writes_go_on_while_the_table_is_rewritten(eager, monkeypatch, caplog):
    first, second = (each.id for each in eager.remember_many([note(1), note(2)]))
    found(eager)
    began, may_end, rewritten = threading.Event(), threading.Event(), WindowsTable.rewritten

    def slowly(*arguments):
        began.set()
        assert may_end.wait(60)
        return rewritten(*arguments)

    monkeypatch.setattr(WindowsTable, "rewritten", slowly)
    third, fourth = (each.id for each in eager.remember_many([note(3), note(4)]))
    assert found(eager) == {first, second, third, fourth} and began.wait(60)
    eager.forget([first, third])
    eager.update(fourth, tags=["new"])
    assert found(eager) == {second, fourth} and found(eager, filter=Filter(tags=["new"])) == {fourth}
    may_end.set()
    assert eager.admin.doctor() == [] and "index in" not in caplog.text


@pytest.mark.parametrize("most_recent", [3, 5_000])
def test_each_read_sees_each_write_whenever_upkeep_runs(eager, folder, monkeypatch, caplog, most_recent):
    monkeypatch.setattr("graphmem._index.search._MOST_RECENT", most_recent)
    chance, ids = random.Random(0), set()
    for step in range(40):
        if step % 3 == 2:
            ids -= set(eager.forget(chance.choice(sorted(ids))).ids)
            eager.update(chance.choice(sorted(ids)), tags=[str(step)])
        else:
            ids |= {each.id for each in eager.remember_many(note(9 * step + n) for n in range(chance.randint(2, 4)))}
        assert found(eager) == ids
        assert {fact.evidence[0].memory_id for fact in eager.traverse("hub", direction="in").facts} == ids
    eager.close()
    with graphmem.open(folder, config=CONFIG) as reopened:
        assert found(reopened) == ids and reopened.admin.doctor() == []
    assert "index in" not in caplog.text


def test_upkeep_that_fails_loses_nothing(eager, monkeypatch):
    ids = {eager.remember_many([note(1)])[0].id}
    found(eager)
    failed, rewritten = threading.Event(), WindowsTable.rewritten

    def fail_once(*arguments):
        if failed.is_set():
            return rewritten(*arguments)
        failed.set()
        raise OSError

    monkeypatch.setattr(WindowsTable, "rewritten", fail_once)
    ids.add(eager.remember_many([note(2)])[0].id)
    assert found(eager) == ids and failed.wait(60)
    assert found(eager) == ids


@pytest.mark.parametrize("width", [3, 40, 700])
def test_a_hop_from_any_number_of_entities(folder, width):
    claims = [Claim(subject="top", predicate="calls", object=f"m-{n}") for n in range(width)]
    claims += [Claim(subject=f"m-{n}", predicate=p, object=f"{p}-{n}") for n in range(width) for p in ("calls", "owns")]
    with graphmem.open(folder, config=CONFIG) as client:
        client.remember("Wiring.", claims=claims)
        assert len(client.traverse("top", predicates=["depends_on"]).facts) == 2 * width


def test_after_a_bulk_write_the_indexes_are_built_with_no_read(folder, monkeypatch):
    with graphmem.open(folder, config=CONFIG) as client:
        client.remember_many(map(note, range(600)))
    for method in ("graph.KuzuGraph.load", "search.LanceSearch.load", "recent.Recent.add"):
        monkeypatch.delattr(f"graphmem._index.{method}")
    with graphmem.open(folder, config=CONFIG) as client:
        assert len(found(client)) == len(client.traverse("hub", direction="in").facts) == 600


def test_a_read_that_an_edit_overtakes_sees_one_version(eager, tmp_path, monkeypatch):
    (page := tmp_path / "page.md").write_text("The caller waits.")
    eager.ingest(page)
    found(eager)
    read_query = _pipeline.read_query

    def edit_meanwhile(*arguments):
        monkeypatch.setattr(_pipeline, "read_query", read_query)
        page.write_text("The caller hangs up.")
        eager.ingest(page)
        found(eager)
        return read_query(*arguments)

    monkeypatch.setattr(_pipeline, "read_query", edit_meanwhile)
    assert len(found(eager)) == 1


def test_a_script_that_never_closes_its_store_leaves_sound_indexes(folder, python):
    script = """
import sys, graphmem
client = graphmem.open(sys.argv[1], config={"models": {"embedder": "hashing"}})
for text in ("One.", "Two."):
    client.remember(text, claims=[])
    client.recall(text)
"""
    assert python(script, folder).wait() == 0
    assert len(list(folder.glob("search/*/seal.json"))) == 1
