"""The calling agent as the reader."""

import pytest

import graphmem

PAGE = "# The oven\n\nIt bakes at dawn.\n\n## Supplies\n\nWithout the **mill**, it is a cold cupboard.\n"
NAMES = [{"name": "oven", "type": "service"}, {"name": "mill", "type": "service"}]
CLAIM = {"subject": "oven", "predicate": "depends_on", "object": "mill", "sentence": "Without the mill, it is a cold"}


@pytest.fixture
def page(client, tmp_path):
    (path := tmp_path / "oven.md").write_text(PAGE)
    client.ingest(path)
    return path


def triples(client):
    return {(fact.subject, fact.predicate, fact.object) for fact in client.facts()}


def read(client, claims=(CLAIM,), names=NAMES):
    return client.reading.submit(client.reading.take().id, names=names, claims=claims, reader="big")


def test_a_whole_page_goes_out_once_with_the_vocabulary_and_known_names(client, page):
    client.remember("Listed.", claims=[graphmem.Claim(subject="till-api", predicate="calls", object="bank-api")])
    work = client.reading.take()
    assert "bakes at dawn" in work.text and "cold cupboard" in work.text and "till-api" in work.text
    assert "part_of" in work.instructions and len(work.memory_ids) == 2
    assert client.reading.take() is None


def test_a_claim_may_have_the_pages_subject_and_cites_the_pages_own_words(client, page):
    assert read(client) == graphmem.Submitted(accepted=1)
    (fact,) = client.facts()
    (evidence,) = fact.evidence
    assert (fact.subject, fact.object, evidence.reader, evidence.line) == ("oven", "mill", "big", 7)
    assert evidence.sentence.startswith("Without the **mill**")
    assert client.reading.progress().read == 2


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"sentence": "The oven needs the mill."}, "not in the page"),
        ({"object": "granary"}, "does not name granary"),
        ({"object": "mil"}, "does not name mil"),
        ({"predicate": "adores"}, "predicate"),
        ({"status": "perhaps"}, "status"),
    ],
)
def test_what_the_page_does_not_bear_out_is_rejected_with_its_reason(client, page, change, reason):
    (rejected,) = read(client, [CLAIM | change]).rejected
    assert reason in rejected and triples(client) == set()


def test_a_models_reading_replaces_the_local_one(client):
    client.remember("ticket-web calls fare-rules.")
    assert triples(client) == {("ticket-web", "calls", "fare-rules")}
    read(client, [], [])
    assert triples(client) == set()


def test_a_reading_is_paid_for_again_only_where_the_page_changes(client, page, tmp_path):
    read(client)
    client.ingest(page)
    client.admin.reextract()
    assert client.reading.take() is None
    page.write_text(PAGE.replace("dawn", "noon"))
    client.ingest(page)
    assert len(client.reading.take().memory_ids) == 1
    assert triples(client) == {("oven", "depends_on", "mill")}


def test_a_reading_survives_an_export(client, page, tmp_path):
    read(client)
    client.admin.export(tmp_path / "all.jsonl")
    copy = client.with_namespace(f"{client.namespace}-copy")
    copy.admin.restore(tmp_path / "all.jsonl")
    assert triples(copy) == {("oven", "depends_on", "mill")} and copy.reading.take() is None


def test_work_on_text_that_was_forgotten_is_refused(client):
    stored = client.remember("The oven is a cold cupboard without the mill.")
    work = client.reading.take()
    client.forget(stored.id)
    with pytest.raises(graphmem.NotFoundError, match="Take the next"):
        client.reading.submit(work.id, claims=[CLAIM])


def test_untrusted_text_is_never_read_beside_trusted_text(client):
    client.remember("The oven is hot.")
    client.remember("The mill is wet.", trust="untrusted")
    texts = [client.reading.take().text for _ in range(2)]
    assert sorted(("is hot" in text, "is wet" in text) for text in texts) == [(False, True), (True, False)]


def test_an_ending_closes_the_fact_on_the_date_that_the_text_gives(client):
    client.remember("The oven needs the mill.", occurred_at="2025-01-01")
    read(client, [CLAIM | {"sentence": "The oven needs the mill."}])
    text = "The oven and the mill parted on 3 May 2025."
    client.remember(text, occurred_at="2025-06-01")
    read(client, [CLAIM | {"sentence": text, "status": "ended", "since": "2025-05-03"}])
    assert [f"{fact.valid_to:%Y-%m-%d}" for fact in client.facts(history=True)] == ["2025-05-03"]


def test_an_answer_says_that_a_passage_about_its_subject_is_unread(client):
    client.remember("The oven needs the mill.")
    read(client, [CLAIM | {"sentence": "The oven needs the mill."}])
    assert not client.impact("mill").incomplete
    waiting = client.remember("The mill is also dear to the Brewery.")
    found = client.impact("mill")
    assert found.incomplete and waiting.id in [hit.memory.id for hit in found.hits]
