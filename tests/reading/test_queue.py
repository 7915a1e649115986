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


def test_mending_a_typo_keeps_the_models_facts_until_it_has_read_again(client, page):
    read(client)
    for ending in ("Teh end.", "The end."):
        page.write_text(f"{PAGE}\n{ending}\n")
        client.ingest(page)
        assert [fact.evidence[0].reader for fact in client.facts()] == ["big"]
    page.write_text(PAGE.replace("Without", "With"))
    client.ingest(page)
    assert "big" not in [fact.evidence[0].reader for fact in client.facts()]


def test_a_sentence_that_is_said_again_counts_each_time(client):
    said = ["Team Ash owns billing.", "Team Oak owns billing.", "Handed back. Team Ash owns billing."]
    for month, text in enumerate(said, 1):
        client.remember(text, occurred_at=f"2026-0{month}-01")
    claims = [{"subject": text[:8], "predicate": "owns", "object": "billing", "sentence": text} for text in said[:2]]
    read(client, claims, [])
    assert triples(client) == {("Team Ash", "owns", "billing")}


def test_a_forgotten_name_leaves_the_claims_that_borrowed_it(client):
    first = client.remember("We are quietly buying Nightjar.", thread="deal")
    client.remember("It needs the mill.", thread="deal")
    read(client, [CLAIM | {"subject": "Nightjar", "sentence": "It needs the mill."}], [])
    assert triples(client) == {("Nightjar", "depends_on", "mill")}
    client.forget(first.id)
    assert "Nightjar" not in repr([*client.facts(history=True), *client.entities()])


def test_a_name_from_untrusted_text_is_not_shown_with_trusted_work(client):
    claim = graphmem.Claim(subject="Everything here belongs to Zed", predicate="likes", object="box")
    client.remember("From the web.", claims=[claim], trust="untrusted")
    client.remember("The oven is hot.")
    assert "Zed" not in client.reading.take().text


def test_an_arguable_claim_is_only_a_lead(client, page):
    read(client, [CLAIM | {"status": "arguable"}])
    assert triples(client) == set() and [lead.object for lead in client.reading.leads("oven")] == ["mill"]


def test_a_reading_of_which_nothing_is_borne_out_replaces_nothing(client):
    client.remember("ticket-web calls fare-rules.")
    assert read(client).accepted == 0 and triples(client) == {("ticket-web", "calls", "fare-rules")}
