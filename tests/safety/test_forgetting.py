import pytest

import graphmem


def on_disk(folder, word):
    return any(word.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


def texts(client, **conditions):
    return [memory.text for memory in client.memories(filter=graphmem.Filter(**conditions))]


def test_it_reaches_a_merged_rewording(client):
    ids = [client.remember(text).id for text in ("Noor prefers aisle seats", "Noor prefers an aisle seat.")]
    (merge,) = client.admin.maintain().changes
    assert client.forget(next(id_ for id_ in ids if id_ != merge.memory_id)).count == 2
    assert texts(client, status="archived") == []


def test_it_reaches_an_archived_twin(client):
    client.update(client.remember("The kiln is cracked.").id, archived=True)
    client.forget(client.remember("The kiln is cracked.").id)
    assert texts(client, status="archived") == texts(client) == []


def test_it_reaches_the_event_and_the_summary_that_a_memory_came_from(client):
    client.threads.append("chat", graphmem.Event("Good morning. I prefer QUINCE jam.", role="user"))
    (kept,) = client.threads.reflect("chat")
    client.threads.compact("chat", keep=0)
    client.forget(kept.id)
    whole = client.threads.read("chat", originals=True).render()
    assert "Good morning" in whole and "QUINCE" not in whole + client.threads.read("chat").render()


def test_an_unchanged_file_does_not_bring_it_back_unless_asked(client, tmp_path):
    (tmp_path / "page.md").write_text(
        "# Flat\n\nRules.\n\n## Doors\n\nThe word is QUINCE.\n\n## Bins\n\nThey go out on Monday.\n"
    )
    client.ingest(tmp_path)
    client.forget(next(memory.id for memory in client.memories() if "QUINCE" in memory.text))
    page = tmp_path / "page.md"
    page.write_text(page.read_text().replace("Flat", "House"))
    client.ingest(tmp_path)
    assert len(texts(client)) == 2 and "QUINCE" not in "".join(texts(client))
    client.ingest(tmp_path, revive=True)
    assert "QUINCE" in "".join(texts(client))


@pytest.mark.parametrize("how", ["forget", "edit"])
def test_what_was_forgotten_or_edited_out_leaves_the_disk(tmp_path, how):
    (page := tmp_path / "page.md").write_text("shop-web calls glaze-api. The word is QUINCE77.")
    with graphmem.open(tmp_path / "store") as client:
        client.ingest(page, occurred_at="2026-01-01")
        found = client.recall("QUINCE77").hits[0].memory
        assert on_disk(tmp_path / "store", "QUINCE77")
        if how == "forget":
            client.forget(found.id)
        else:
            page.write_text("shop-web calls clay-api.")
            client.ingest(page, occurred_at="2026-02-01")
            client.admin.purge()
    assert not on_disk(tmp_path / "store", "QUINCE77") and not on_disk(tmp_path / "store", "quince77")
