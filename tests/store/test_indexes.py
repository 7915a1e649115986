"""Both indexes can be thrown away, and the engines' traps never reach a caller."""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import graphmem
from graphmem import Claim, Filter, Observation


def calls(subject, object_, predicate="calls", **options):
    claim = Claim(subject=subject, predicate=predicate, object=object_)
    return Observation(f"{subject} {predicate} {object_}.", claims=[claim], **options)


def answers(client):
    searches = [client.recall("svc-1 calls", strategy=strategy) for strategy in ("semantic", "hybrid")]
    hits = [[(hit.memory.id, round(hit.score, 4), hit.superseded) for hit in each.hits] for each in searches]
    past = client.traverse("svc-1", direction="both", as_of="2025-05-01")
    return hits, client.impact("svc-2"), client.traverse("svc-1", direction="both"), past


def throw_away_indexes(folder):
    for name in ("graph", "search"):
        shutil.rmtree(folder / name)


@pytest.fixture
def before(embedded):
    """The answers of a store that is then closed."""
    embedded.remember_many(calls(f"svc-{n}", f"svc-{n + 1}", occurred_at="2025-01-01") for n in range(5))
    with embedded:
        return answers(embedded)


def test_rebuilt_indexes_equal_incremental_ones(embedded, folder, caplog):
    chance, ids = random.Random(0), []
    for step in range(45):
        a, b = (f"svc-{n}" for n in chance.sample(range(6), 2))
        if step % 4 == 3:
            embedded.forget(chance.choice(ids))
        else:
            options = {"occurred_at": f"2025-0{chance.randint(1, 9)}-01", "key": chance.choice([None, None, "k"])}
            ids.append(embedded.remember_many([calls(a, b, chance.choice(["calls", "owns"]), **options)])[0].id)
        if step == 20:
            embedded.alias("svc-5", of="svc-4")
        incremental = answers(embedded)
    embedded.close()
    throw_away_indexes(folder)
    with graphmem.open(folder) as reopened:
        assert answers(reopened) == incremental
    assert "Rebuilding" not in caplog.text


def test_deleted_indexes_are_rebuilt_without_embedding_again(before, folder, monkeypatch):
    throw_away_indexes(folder)
    monkeypatch.delattr("graphmem._write.analysis.Analyser.embed")
    with graphmem.open(folder) as reopened:
        assert answers(reopened) == before


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: data[::-1]], ids=["cut", "mixed"])
def test_damaged_indexes_are_rebuilt(before, folder, damage):
    for path in [*folder.glob("graph/*/graph.*"), *folder.glob("search/*/*/data/*")]:
        path.write_bytes(damage(path.read_bytes()))
    with graphmem.open(folder) as reopened:
        assert answers(reopened) == before


def test_cleanly_closed_indexes_are_reused_and_catch_up(before, folder, monkeypatch):
    monkeypatch.delattr("graphmem._index.graph.KuzuGraph.load")
    monkeypatch.delattr("graphmem._index.search.LanceSearch.load")
    with graphmem.open(folder) as reopened:
        (new,) = reopened.remember_many([calls("walrus", "svc-2")])
    with graphmem.open(folder) as reopened:
        assert reopened.recall("walrus", strategy="semantic").hits[0].memory.id == new.id
        reopened.forget(new.id)
        assert answers(reopened) == before


def test_a_ledger_restored_from_a_backup_does_not_use_newer_indexes(before, folder, tmp_path):
    shutil.copy(folder / "ledger.sqlite3", tmp_path / "backup")
    with graphmem.open(folder) as later:
        later.forget(everything=True)
        later.remember_many([calls("svc-1", "other")])
        answers(later)
    shutil.copy(tmp_path / "backup", folder / "ledger.sqlite3")
    with graphmem.open(folder) as restored:
        for n in range(3):
            restored.remember(f"Unrelated {n}.", claims=[])
        assert restored.traverse("svc-1", direction="both") == before[2]


def test_a_killed_process_loses_no_acknowledged_write(before, folder, python):
    script = """
import itertools, sys, graphmem
client = graphmem.open(sys.argv[1])
for n in itertools.count():
    claim = graphmem.Claim(subject=f"new-{n}", predicate="calls", object="hub")
    print(client.remember(f"Caller {n}.", claims=[claim]).id, flush=True)
    client.traverse("hub")
    client.recall("caller")
"""
    process = python(script, folder)
    ids = {process.stdout.readline().strip() for _ in range(5)}
    process.kill()
    process.wait()
    with graphmem.open(folder) as reopened:
        assert ids <= {hit.memory.id for hit in reopened.recall("caller", limit=1000).hits}
        assert ids <= {fact.evidence[0].memory_id for fact in reopened.traverse("hub", direction="in").facts}
        reopened.forget(filter=Filter(entity="hub"))
        assert answers(reopened) == before


@pytest.mark.parametrize("open_at_once", [2, 32])
def test_many_namespaces_can_be_in_use(folder, open_at_once):
    with graphmem.open(folder, config={"indexes": {"open_namespaces": open_at_once}}) as client:
        each = [client.with_namespace(f"n{n}") for n in range(18)]
        for one in each:
            one.remember_many([calls("api", one.namespace)])
        for one in each + each[:2]:
            assert [fact.object for fact in one.traverse("api").facts] == [one.namespace]


def test_a_long_namespace_in_any_script_has_indexes(embedded):
    client = embedded.with_namespace("𠀀" * 100 + "/a:b")
    client.remember_many([calls("api", "db")])
    assert client.traverse("api").facts and client.recall("api", strategy="semantic").hits


def test_forgetting_both_ends_of_an_edge_leaves_none_behind(embedded):
    first, second = embedded.remember_many([calls("two", "one"), calls("two", "three")])
    for id_, left in ((None, 2), (first.id, 1), (second.id, 0)):
        embedded.forget([id_] if id_ else [])
        assert len(embedded.traverse("two").facts) == left
    embedded.remember_many([calls("two", "one")])
    assert [fact.object for fact in embedded.traverse("two").facts] == ["one"]


def test_bulk_and_single_inserts_mix_across_recycled_connections(embedded, caplog):
    total = 0
    for size in (60, 45, 60, 45, 60, 45, 1):
        claims = [Claim(subject="hub", predicate="calls", object=f"n{total + n}") for n in range(size)]
        total += size
        embedded.remember(f"Batch {total}.", claims=claims)
        assert len(embedded.traverse("hub", hops=1).facts) == total
    assert "Rebuilding" not in caplog.text


@pytest.mark.parametrize("name", ["[a]", "{}", "2025", "null", "''", "\\", "日本"])
def test_a_name_that_looks_like_a_value_is_only_a_name(embedded, name, caplog):
    embedded.remember_many([calls(name, "db")])
    assert [fact.subject for fact in embedded.traverse(name).facts] == [name]
    assert "Rebuilding" not in caplog.text


def test_quotes_in_a_question_or_a_filter_are_only_text(embedded, caplog):
    odd = "O'Brien's \"notes\" \\"
    wanted = embedded.remember("The disk is full.", source=odd, tags=[odd], metadata={odd: odd}, claims=[]).id
    embedded.remember("The disk is empty.", claims=[])
    for narrowed in (Filter(source=odd), Filter(tags=[odd]), Filter(metadata={odd: odd})):
        assert [hit.memory.id for hit in embedded.recall('"disk is" full "', filter=narrowed).hits] == [wanted]
    assert "Rebuilding" not in caplog.text


@pytest.mark.parametrize(
    "terms",
    [("C++", "C#"), ("v1.2.3", "v1.3.2"), ("10.0.1.2", "10.0.2.1"), ("a1" * 20, "a1" * 19 + "b1"), ("東京", "京都")],
)
def test_keywords_tell_near_identifiers_apart(embedded, terms):
    embedded.remember_many(Observation(f"The build needs {term} today.", claims=[]) for term in terms)
    for term in terms:
        assert term in embedded.recall(term, strategy="semantic").hits[0].memory.text


def test_threads_read_their_own_writes(folder, caplog):
    with graphmem.open(folder, config={"indexes": {"open_namespaces": 1}}) as client:

        def write_then_read(n):
            own = client.with_namespace(f"n{n % 2}")
            (stored,) = own.remember_many([calls(f"svc-{n}", "hub")])
            hits = own.recall(f"svc-{n}", strategy="semantic", limit=50).hits
            return len(own.traverse(f"svc-{n}").facts) == 1 and stored.id in [hit.memory.id for hit in hits]

        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(write_then_read, range(16)))
    assert "Rebuilding" not in caplog.text
