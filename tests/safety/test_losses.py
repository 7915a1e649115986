"""Writes and facts that could be lost."""

import shutil
import time

import pytest

import graphmem
from graphmem._running.chores import Chore
from graphmem._write import analysis

QUICK = {"models": {"embedder": "hashing"}}


def callees(client, **query):
    return sorted(fact.object for fact in client.facts(predicate="calls", **query))


@pytest.fixture
def folder(tmp_path):
    (pages := tmp_path / "checkout").mkdir()
    for name in ("glaze", "clay", "kiln"):
        (pages / f"{name}.md").write_text(f"# Notes on {name}\n\nshop-web calls {name}-api.\n")
    return pages


def test_a_write_like_a_memorys_former_self_is_kept(client):
    first = client.remember("Order more clay.", metadata={"state": "open"})
    client.update(first.id, metadata={"state": "done"})
    assert client.remember("Order more clay.", metadata={"state": "open"}).id != first.id


def test_of_two_held_writes_to_one_version_the_second_conflicts(client):
    client.admin.set_write_mode("review")
    first, second = (client.remember(text, key="glaze", if_version=0) for text in ("blue", "green"))
    client.review(first.id, approve=True)
    with pytest.raises(graphmem.ConflictError):
        client.review(second.id, approve=True)


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b""), lambda path: path.unlink()])
def test_a_lost_ledger_is_not_taken_for_a_new_store(tmp_path, damage):
    with graphmem.open(tmp_path, config=QUICK) as client:
        client.remember("Kept.", claims=[])
    damage(tmp_path / "ledger.sqlite3")
    with pytest.raises(graphmem.DataLossError, match="backup"):
        graphmem.open(tmp_path, config=QUICK)


def test_a_copied_checkout_is_the_same_documents(client, folder, tmp_path):
    client.ingest(folder)
    report = client.ingest(shutil.copytree(folder, tmp_path / "copy"))
    assert not report.added and len(list(client.memories())) == 3


def test_a_deleted_file_becomes_history(client, folder):
    client.ingest(folder, occurred_at="2026-01-01")
    (folder / "kiln.md").unlink()
    assert len(client.ingest(folder).removed) == 1
    assert callees(client) == ["clay-api", "glaze-api"] and "kiln-api" in callees(client, as_of="2026-02-01")


def test_a_folder_that_is_suddenly_empty_retires_nothing(client, folder):
    client.ingest(folder)
    for page in folder.iterdir():
        page.unlink()
    (skipped,) = client.ingest(folder, prune=True).skipped
    assert "unmounted" in skipped.reason and len(callees(client)) == 3


def test_a_file_that_is_renamed_and_edited_revives_no_fact(client, folder):
    text = "# Estate\n\nTeam Ash owns shop-web.\n\n## Hours\n\nIt is busiest on Saturday mornings, before the market.\n"
    (folder / "old.md").write_text(text)
    client.ingest(folder, occurred_at="2026-01-01")
    client.remember("Team Oak took over shop-web from Team Ash.", occurred_at="2026-02-01")
    (folder / "old.md").unlink()
    (folder / "new.md").write_text(text.replace("shop-web.", "shop-web. See the rota."))
    client.ingest(folder, occurred_at="2026-03-01")
    assert [fact.subject for fact in client.facts(predicate="owns")] == ["Team Oak"]


def test_a_failing_reader_keeps_the_facts_and_is_tried_again(embedded, monkeypatch):
    embedded.remember("shop-web calls glaze-api.")
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "read_locally", lambda *_: 1 / 0)
        assert embedded.admin.reextract().warnings and embedded.remember("shop-web calls clay-api.").warnings
        assert callees(embedded) == ["glaze-api"]
    embedded.reading.wait()
    assert callees(embedded) == ["clay-api", "glaze-api"]


def test_background_work_reports_its_failure_and_restarts():
    seen = []

    def work():
        seen.append(chore.trouble)
        if len(seen) == 1:
            raise RuntimeError("stored text")

    chore = Chore("sweeping", work, delay=0)
    chore.wake()
    deadline = time.monotonic() + 60
    while len(seen) < 2 and time.monotonic() < deadline:
        time.sleep(0.05)
    chore.stop()
    assert seen == [None, "Background sweeping failed: RuntimeError."] and chore.trouble is None


def test_a_keyed_row_comes_back_with_its_file(client, folder):
    (rows := folder / "rows.jsonl").write_text(text := '{"text": "We fire on Tuesday.", "key": "firing"}')
    client.ingest(folder)
    rows.unlink()
    client.ingest(folder)
    rows.write_text(text)
    client.ingest(folder)
    assert client.get(key="firing").status == "active"


def test_forgetting_leaves_an_archived_memory_about_somebody_else(client):
    client.update(client.remember("Send the invoice to Roberts.").id, archived=True)
    assert client.forget(client.remember("Send the invoice to Robert.").id).count == 1
