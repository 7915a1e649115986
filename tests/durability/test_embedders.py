import numpy as np
import pytest

import graphmem
from graphmem import Observation
from graphmem._models.hashing import HashingEmbedder


class Other(HashingEmbedder):
    """Its vectors mean nothing to the first embedder, and it knows one synonym."""

    def __init__(self, padding=0, failing_on="\0"):
        super().__init__()
        self.padding, self.failing_on = padding, failing_on

    def embed(self, texts, **_):
        if any(self.failing_on in text for text in texts):
            raise RuntimeError("out of memory")
        return np.pad(
            -super().embed([text.replace("pinnipeds", "walruses") for text in texts]), [(0, 0), (0, self.padding)]
        )


@pytest.fixture
def install(monkeypatch):
    """Makes an embedder loadable under a name of its own."""

    def named(embedder):
        monkeypatch.setattr("graphmem._models.sentence_embedder.SentenceTransformerEmbedder", lambda *_: embedder)
        monkeypatch.setattr("graphmem._models.revisions._repositories", lambda _: [])
        installed.append(embedder)  # keeps its id from being used again
        return f"other/model-{id(embedder)}"

    return named


installed = []


@pytest.mark.parametrize("padding", [0, 64], ids=["same dimension", "another dimension"])
def test_another_embedder_is_refused_by_name_until_reembed(open_store, any_key, cli, install, fill, answers, padding):
    other = install(Other(padding))
    with open_store(any_key) as client:
        fill(client)
        fill(client.with_namespace("second"))
        archived = client.remember("The walruses sleep on the pontoon.", claims=[]).id
        client.update(archived, archived=True)
        before = answers(client)
    with pytest.raises(graphmem.FailedPreconditionError, match=f"hashing.*{other}.*graphmem reembed"):
        open_store(any_key, embedder=other)
    assert cli("reembed", key_file=any_key, embedder=other) == (0, "Embedded 11 memories again.\n")
    with pytest.raises(graphmem.FailedPreconditionError, match=f"{other}.*hashing"):
        open_store(any_key)
    client = open_store(any_key, embedder=other)
    assert answers(client) == answers(client.with_namespace("second")) == before
    client.update(archived, archived=False)
    assert client.recall("pinnipeds", strategy="semantic").hits[0].memory.id == archived  # no keyword matches


def test_a_reembed_that_fails_midway_changes_nothing(open_store, cli, install, fill, answers):
    with open_store() as client:
        fill(client)
        fill(client.with_namespace("second"), hub="walrus")
        before = answers(client)
    status, said = cli("reembed", embedder=install(Other(64, failing_on="walrus")))
    assert status == 1 and "embedder failed" in said
    client = open_store()
    assert client.admin.doctor() == [] and answers(client) == before


@pytest.mark.parametrize("per_request", [10, 4])
def test_when_the_embedder_fails_midway_the_error_says_what_is_stored(open_store, install, monkeypatch, per_request):
    def batches(items):
        listed = list(items)
        return (listed[start : start + per_request] for start in range(0, len(listed), per_request))

    monkeypatch.setattr("graphmem._client.remembering.batches", batches)
    embedder = Other(failing_on="Note 6")
    client = open_store(embedder=install(embedder))
    notes = [Observation(f"Note {n}.", claims=[]) for n in range(1, 11)]
    stored, told = (0, "nothing in this batch was stored") if per_request == 10 else (4, "The first 4 observations are")
    with pytest.raises(graphmem.UnavailableError, match=told) as failure:
        client.remember_many(notes)
    assert failure.value.retryable and len(list(client.memories())) == stored
    embedder.failing_on = "\0"
    client.remember_many(notes)
    assert [memory.text for memory in client.memories()] == [note.text for note in notes]
    assert len(client.recall("note", limit=20).hits) == 10
