"""Each test first finds the word on the disk, so that not finding it later means something."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

import graphmem
from graphmem import Claim

WORD = "Zanzibarqueries"
STEM = "zanzibarq"  # begins every lower-cased or stemmed form


@pytest.fixture
def store(open_store, fill):
    client = open_store()
    fill(client)
    return client


def remember_word(client):
    claim = Claim(subject=WORD, predicate="calls", object="hub")
    options = {"title": WORD, "speaker": WORD, "key": WORD, "source": WORD, "tags": [WORD], "metadata": {WORD: WORD}}
    return client.remember(f"{WORD} calls the hub.", claims=[claim], request_id=WORD, **options).id


def places(files):
    return {name.split("/")[0].removesuffix("-wal") for name in files}


@pytest.mark.parametrize("call", ["purge", "maintain"])
@pytest.mark.parametrize("restart", [False, True], ids=["open", "restarted"])
def test_a_forgotten_memory_leaves_every_file(store, open_store, folder, answers, holding, call, restart):
    before = answers(store)
    id_ = remember_word(store)
    store.admin.doctor()  # writes the indexes out
    assert places(holding(folder, STEM)) == {"ledger.sqlite3", "graph", "search"}
    store.forget(id_)
    if restart:
        store.close()
        store = open_store()
    else:
        assert answers(store) == before
    assert bool(holding(folder, STEM)) != restart
    getattr(store.admin, call)()
    assert holding(folder, STEM) == []
    assert answers(store) == before
    store.close()
    assert holding(folder, STEM) == []


def test_a_purge_reaches_every_namespace_even_one_that_is_closed(open_store, folder, answers, holding):
    store = open_store(indexes={"open_namespaces": 1})
    for client in map(store.with_namespace, ("a", "b/c")):
        remember_word(client)
        answers(client)
        client.forget(everything=True)
    assert places(holding(folder, STEM)) == {"ledger.sqlite3", "graph", "search"}
    store.admin.purge()
    assert holding(folder, STEM) == []


@pytest.mark.parametrize(
    ("given", "edit"),
    [
        ({"text": f"The {WORD} cluster runs on host-7."}, {"text": "The cluster is gone."}),
        ({"text": "A note.", "metadata": {"word": WORD}, "claims": []}, {"metadata": {}}),
        ({"text": "A note.", "tags": [WORD], "claims": []}, {"tags": []}),
    ],
    ids=["text", "metadata", "tags"],
)
def test_what_an_edit_replaced_is_erased(store, folder, answers, holding, given, edit):
    id_ = store.remember(**given).id
    answers(store)
    store.update(id_, **edit)
    assert holding(folder, STEM)
    store.admin.maintain()
    assert holding(folder, STEM) == []


def test_a_deleted_thread_is_erased_with_its_summary_and_what_was_reflected(store, folder, answers, holding):
    store.threads.append(WORD, [f"I prefer {WORD} to anything.", "Noted.", "Goodbye."], request_id=WORD)
    store.threads.set_scratch(WORD, {"word": WORD})
    assert store.threads.reflect(WORD)
    assert WORD in store.threads.compact(WORD, keep=1).summary
    answers(store)
    store.threads.delete(WORD, with_memories=True)
    assert holding(folder, STEM)
    store.admin.maintain()
    assert holding(folder, STEM) == []


def test_a_rejected_memory_is_erased(store, folder, holding):
    store.admin.set_write_mode("review")
    store.review(remember_word(store), approve=False)
    assert holding(folder, STEM)
    store.admin.maintain()
    assert holding(folder, STEM) == []


def test_a_pruned_file_is_erased_with_its_name_and_old_versions_once_forgotten(
    store, folder, tmp_path, answers, holding
):
    (docs := tmp_path / "docs").mkdir()
    (docs / "kept.md").write_text("# Kept\n\nThis page stays.")
    for port in (80, 443):
        (docs / f"{WORD}.md").write_text(f"# {WORD}\n\n{WORD} calls svc-1 on port {port}.")
        store.ingest(docs)
        answers(store)
    (docs / f"{WORD}.md").unlink()
    source = store.recall(WORD).hits[0].memory.source
    store.ingest(docs, prune=True)
    store.forget(filter=graphmem.Filter(source=source))
    assert holding(folder, STEM)
    store.admin.purge()
    assert holding(folder, STEM) == []


def test_forgetting_everything_erases_aliases_and_retractions(store, folder, answers, holding):
    store.alias("svc-1", of=WORD)
    store.retract(WORD, "calls", "hub")
    answers(store)
    store.forget(everything=True)
    assert holding(folder, STEM)
    store.admin.purge()
    assert holding(folder, STEM) == []


def test_summaries_and_undo_data_do_not_bring_a_forgotten_memory_back(store, folder, answers, holding):
    start = datetime.now(UTC) - timedelta(days=120)
    claim = Claim(subject="kiln", predicate="runs_on", object="gas")
    topics = ["glaze ran", "door stuck", "shelf cracked", "probe failed", "fan stalled", "cone slumped"]
    options = {"kind": "episodic", "thread": "kiln", "claims": [claim]}
    ids = {
        topic: store.remember(f"The kiln {topic} at {STEM}{n}.", occurred_at=start + timedelta(hours=n), **options).id
        for n, topic in enumerate(topics)
    }
    store.admin.maintain()
    (summary,) = [memory for memory in store.memories() if memory.kind == "summary"]
    number, topic = next((n, topic) for n, topic in enumerate(topics) if topic in summary.text)
    answers(store)
    assert holding(folder, f"{STEM}{number}")
    store.forget(ids[topic])
    store.admin.purge()
    assert holding(folder, f"{STEM}{number}") == []
    with pytest.raises(graphmem.NotFoundError):
        store.admin.revert()
        store.get(ids[topic])
    assert holding(folder, f"{STEM}{number}") == []


def test_a_purge_keeps_what_was_only_archived(store):
    id_ = remember_word(store)
    store.update(id_, archived=True)
    store.admin.purge()
    assert WORD in store.get(id_).text


def test_purges_erase_while_others_read_and_write(store, folder, fill, answers, holding):
    done = threading.Event()

    def work(first):
        for n in range(first, first + 1_000):
            fill(store, [n], hub="elsewhere")
            store.recall("calls the hub", strategy="hybrid")
            if done.is_set():
                return

    with ThreadPoolExecutor(2) as pool:
        workers = [pool.submit(work, first) for first in (1_000, 2_000)]
        try:
            for _ in range(4):
                id_ = remember_word(store)
                answers(store)
                store.forget(id_)
                store.admin.purge()
        finally:
            done.set()
    assert [worker.result() for worker in workers] == [None, None]
    assert holding(folder, STEM) == []


def test_a_forgotten_word_is_in_no_search_history_export_or_file(open_store, folder, tmp_path, holding):
    with open_store() as client:
        id_ = client.remember("Ilse's locker word is PLUMTREE77").id
        client.remember("Ilse leads QA")
        assert client.recall("What is Ilse's locker word?", strategy="hybrid").hits[0].memory.id == id_
        client.forget(id_)
    client = open_store()
    shown = [
        *(client.recall("Ilse's locker word", strategy=each) for each in ("graph", "semantic", "hybrid")),
        client.context("Ilse", budget=500),
        client.recall("PLUMTREE77").hits,
        [*client.memories(), *client.entities(), *client.facts(history=True), *client.admin.audit()],
    ]
    assert "plumtree" not in repr(shown).lower() and "Ilse leads QA" in repr(shown)
    for name in ("jsonl", "markdown"):
        client.admin.export(tmp_path / f"export.{name}", format=name)
    assert holding(tmp_path, "plumtree") == []
    assert [hit.memory.text for hit in client.recall("Ilse").hits] == ["Ilse leads QA"]
