from datetime import datetime

import pytest

import graphmem
from graphmem import Claim, Filter, Observation


def claim(**changes):
    return [Claim(**{"subject": "api", "predicate": "calls", "object": "db", **changes})]


INVALID = {
    "empty text": (lambda c: c.remember(" \n"), "empty"),
    "bytes": (lambda c: c.remember(b"text"), "text takes a string"),
    "huge text": (lambda c: c.remember("x" * 1_000_001), "over the limit"),
    "one tag": (lambda c: c.remember("x", tags="tag"), "tags takes a list"),
    "metadata": (lambda c: c.remember("x", metadata={"n": float("nan")}), "metadata"),
    "importance": (lambda c: c.remember("x", importance=float("nan")), "importance"),
    "trust": (lambda c: c.remember("x", trust="maybe"), "trust"),
    "naive time": (lambda c: c.remember("x", occurred_at=datetime.fromisoformat("2025-01-01")), "time zone"),
    "wordy time": (lambda c: c.remember("x", expires_at="tomorrow"), "expires_at"),
    "early time": (lambda c: c.remember("x", occurred_at="0001-01-01T00:00+09:00"), "occurred_at"),
    "late time": (lambda c: c.facts(as_of="9999-12-31"), "as_of"),
    "empty key": (lambda c: c.remember("x", key=""), "key"),
    "version alone": (lambda c: c.remember("x", if_version=1), "needs a key"),
    "claim as tuple": (lambda c: c.remember("x", claims=[("a", "calls", "b")]), "graphmem.Claim"),
    "blank subject": (lambda c: c.remember("x", claims=claim(subject=" ")), "subject"),
    "star predicate": (lambda c: c.remember("x", claims=claim(predicate="*")), "predicate"),
    "backwards": (lambda c: c.remember("x", claims=claim(valid_from="2025-02-01", valid_to="2025-01-01")), "valid_to"),
    "plain strings": (lambda c: c.remember_many(["x"]), "graphmem.Observation"),
    "no list": (lambda c: c.remember_many(Observation("x")), "list"),
    "empty question": (lambda c: c.recall(""), "empty"),
    "limit": (lambda c: c.recall("x", limit=0), "limit"),
    "huge limit": (lambda c: c.recall("x", limit=2**70), "limit"),
    "strategy": (lambda c: c.recall("x", strategy="vector"), "semantic"),
    "filter as dict": (lambda c: c.recall("x", filter={"kind": "note"}), "graphmem.Filter"),
    "status": (lambda c: c.memories(filter=Filter(status="gone")), "status"),
    "get nothing": (lambda c: c.get(), "id or a key"),
    "get both": (lambda c: c.get("a", key="b"), "id or a key"),
    "forget unsaid": (lambda c: c.forget(), "exactly one"),
    "forget twice said": (lambda c: c.forget("a", everything=True), "exactly one"),
    "forget empty filter": (lambda c: c.forget(filter=Filter(tags=[], metadata={})), "every memory"),
    "forget 'no'": (lambda c: c.forget(everything="no"), "True or False"),
    "direction": (lambda c: c.traverse("a", direction="up"), "direction"),
    "hops": (lambda c: c.traverse("a", hops=0), "hops"),
    "one predicate": (lambda c: c.traverse("a", predicates="calls"), "takes a list"),
    "blank alias": (lambda c: c.alias("", of="a"), "blank"),
    "namespace": (lambda c: c.with_namespace("a//b"), "namespace"),
    "no path": (lambda c: c.ingest(None), "path"),
    "empty path": (lambda c: c.ingest("", dry_run=True), "path"),
}
NOT_FOUND = {
    "id": (lambda c: c.get("nothing"), "id"),
    "key": (lambda c: c.get(key="nothing"), "key"),
    "parent": (lambda c: c.remember("x", derived_from=["nothing"], claims=[]), "derived_from"),
    "fact": (lambda c: c.retract("a", "calls", "b"), "no such fact"),
    "retraction": (lambda c: c.retract("a", "calls", "b", undo=True), "no such retraction"),
    "alias": (lambda c: c.alias("nothing", of=None), "no alias"),
    "path": (lambda c: c.ingest("nothing"), "no file or folder"),
}
CASES = [
    pytest.param(call, words, error, id=name)
    for cases, error in ((INVALID, graphmem.InvalidArgumentError), (NOT_FOUND, graphmem.NotFoundError))
    for name, (call, words) in cases.items()
]


@pytest.mark.parametrize(("call", "words", "error"), CASES)
def test_bad_input_gives_one_clear_line_and_stores_nothing(client, call, words, error, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=words) as raised:
        call(client)
    assert "\n" not in str(raised.value) and not raised.value.retryable
    assert client.namespace not in client.admin.namespaces()


def test_errors_read_the_same_in_both_modes(embedded, server_address, tmp_path, monkeypatch):
    def error_of(call, client):
        with pytest.raises(graphmem.GraphmemError) as raised:
            call(client.with_namespace("errors"))
        return type(raised.value), str(raised.value), raised.value.reason

    monkeypatch.chdir(tmp_path)
    with graphmem.connect(server_address) as remote:
        for call, _ in [*INVALID.values(), *NOT_FOUND.values()]:
            assert error_of(call, embedded) == error_of(call, remote)


def test_a_bad_item_is_named_and_its_batch_is_not_stored(client):
    with pytest.raises(graphmem.InvalidArgumentError, match="Item 2"):
        client.remember_many([Observation("Fine."), Observation("")])
    assert list(client.memories()) == []


def test_a_failure_in_a_later_batch_says_how_much_is_stored(client):
    with pytest.raises(graphmem.InvalidArgumentError, match="first 256 observations are stored"):
        client.remember_many([*[Observation("Fine.", claims=[])] * 256, Observation("")])
    assert [memory.sightings for memory in client.memories()] == [256]


@pytest.mark.parametrize("odd", ["[SEP] <|endoftext|> </s>", "a\0b", "\0", "half \ud83d emoji", "\u200b", "'\"\\%"])
def test_odd_text_is_stored_or_refused_and_the_next_call_works(client, odd):
    calls = [
        lambda: client.remember(odd),
        lambda: client.remember("x", key=odd, title=odd, speaker=odd, tags=[odd], metadata={odd: odd}),
        lambda: client.remember("y", claims=claim(subject=odd)),
        lambda: client.recall(odd, filter=Filter(source=odd, entity=odd)),
        lambda: client.recall(odd),
        lambda: client.traverse(odd),
        lambda: list(client.entities(odd)),
    ]
    for call in calls:
        try:
            call()
        except graphmem.InvalidArgumentError as error:
            assert "Unicode" in str(error) or "NUL" in str(error)
    client.remember("The kettle is in the kitchen.")
    assert client.recall("kettle").hits[0].memory.text == "The kettle is in the kitchen."
