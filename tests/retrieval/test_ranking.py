import shutil

import pytest

import graphmem
from graphmem import Filter, Observation

RUNBOOK = """# Kiln controller

## Background

{background}

## Restarting after a power cut

1. Open the breaker panel.
2. Hold the reset switch:

   ```
   kilnctl reset --hold 10
   ```

{middle}
12. Sign the log book.

## Contacts
"""


def scores(client, question):
    return [(hit.memory.text, hit.score) for hit in client.recall(question).hits]


def test_repeats_appear_once_and_leave_room_for_the_rest(memory, found):
    rewordings = ["Noor likes aisle seats", "Noor prefers a seat on the aisle", "Noor always picks an aisle seat"]
    memory.remember_many([Observation("Noor prefers aisle seats", thread=f"trip-{n}") for n in range(20)])
    memory.remember_many([Observation(text) for text in (*rewordings, "Noor is allergic to nuts")])
    five = found("Tell me about Noor", limit=5)
    assert five.count("Noor prefers aisle seats") <= 1
    assert "Noor is allergic to nuts" in five[:3]


def test_texts_that_differ_in_a_number_are_not_repeats(memory):
    memory.remember_many([Observation(f"The fire drill covers floor {n}.") for n in (3, 4, 5)])
    hits = memory.recall("Which floors does the fire drill cover?", limit=3, explain=True).hits
    assert all("fire drill" in hit.memory.text and "diversity" not in hit.signals for hit in hits)


def test_one_page_does_not_fill_the_results(memory, tmp_path):
    sections = (f"## Part {n}\n\nBackups of shelf {n} are checked weekly.\n" for n in range(15))
    (tmp_path / "long.md").write_text("# Storage\n\n" + "\n".join(sections))
    (tmp_path / "short.md").write_text("# Tapes\n\nOnce a year a backup tape is restored as a check.\n")
    memory.ingest([tmp_path])
    assert "Tapes" in [hit.memory.title for hit in memory.recall("How are backups checked?", limit=5).hits]


def test_numbered_steps_come_back_whole_and_in_order(memory, tmp_path):
    middle = "\n".join(f"{n}. Check that gauge {n} reads zero. {'Take your time over it. ' * 8}" for n in range(3, 12))
    (tmp_path / "kiln.md").write_text(RUNBOOK.format(background="The kiln fires tiles. " * 60, middle=middle))
    memory.ingest([tmp_path])
    hit = memory.recall("How do I restart the kiln after a power cut?").hits[0]
    assert (hit.memory.title, hit.memory.headings[-1]) == ("Kiln controller", "Restarting after a power cut")
    for text in (hit.memory.text, hit.snippet):
        places = [text.index(f"\n{n}. ") for n in range(1, 13)]
        assert places == sorted(places)
    assert "## Contacts" not in [each.text for each in memory.memories()]


def test_the_newer_of_two_equal_matches_comes_first(memory, found):
    memory.remember("The choir meets in room 12.", occurred_at="2020-01-01")
    memory.remember("The choir meets in room 14.")
    assert "14" in found("Where does the choir meet?")[0]


def test_the_more_important_of_two_equal_matches_comes_first(memory, found):
    memory.remember("The choir meets in room 12.", importance=0.1)
    memory.remember("The choir meets in room 14.", importance=0.9)
    assert "14" in found("Where does the choir meet?")[0]


def test_an_old_exact_answer_is_not_buried_by_new_and_important_ones(memory, found):
    memory.remember("The boiler's service code is 7731.", occurred_at="2011-01-01", importance=0)
    memory.remember_many([Observation(f"The boiler was noisy on day {n}.", importance=1) for n in range(30)])
    assert "7731" in found("What is the boiler's service code?")[0]


def test_a_filter_applies_before_the_best_are_taken(memory, found):
    memory.remember_many([Observation(f"Invoice {n} is overdue.", claims=[]) for n in range(150)])
    memory.remember("One bill is still unpaid.", tags=["mine"])
    assert found("Which invoice is overdue?", filter=Filter(tags=["mine"])) == ["One bill is still unpaid."]


def test_a_large_limit_is_met(memory, found):
    memory.remember_many([Observation(f"Invoice {n} is overdue.", claims=[]) for n in range(150)])
    assert len(found("Which invoice is overdue?", limit=160)) == 160


def test_settings_turn_recency_and_diversity_off(tmp_path):
    with graphmem.open(tmp_path / "s", config={"ranking": {"recency": 0, "diversity": 0}}) as client:
        client.remember_many([Observation("The gate sticks.", thread=thread) for thread in "ab"])
        hits = client.recall("gate", explain=True).hits
    assert len(hits) == 2
    assert not any({"recency", "diversity"} & hit.signals.keys() for hit in hits)


def test_scores_do_not_depend_on_other_namespaces_or_on_the_past_of_the_index(tmp_path):
    question = "What did Tove say of the Heron survey?"
    with graphmem.open(tmp_path / "s") as client:
        client.remember("The survey ends in spring.", title="Heron survey")
        client.remember("I counted nine herons.", speaker="Ravi", thread="a")
        before = scores(client, question)
        notes = [Observation(f"Heron survey, day {n}.", title="Heron", speaker="Tove") for n in range(9)]
        client.with_namespace("other").remember_many(notes)
        passing = client.remember_many(notes)
        assert scores(client, question) != before
        client.forget([each.id for each in passing])
        assert scores(client, question) == before
    shutil.rmtree(tmp_path / "s" / "search")
    with graphmem.open(tmp_path / "s") as client:
        assert scores(client, question) == before


def test_the_reranker_adds_its_signal(tmp_path):
    config = {"ranking": {"reranker": "cross-encoder/ms-marco-MiniLM-L6-v2"}}
    with graphmem.open(tmp_path / "s", config=config) as client:
        client.remember_many([Observation("The pool opens at six."), Observation("The pool is painted blue.")])
        best = client.recall("When does the pool open?", explain=True).hits[0]
    assert "six" in best.memory.text
    assert best.signals["reranker"] > 0


def test_a_reranker_that_cannot_be_loaded_is_an_error_that_names_the_setting(tmp_path):
    (tmp_path / "empty").mkdir()
    with graphmem.open(tmp_path / "s", config={"ranking": {"reranker": tmp_path / "empty"}}) as client:
        client.remember("The pool opens at six.")
        with pytest.raises(graphmem.GraphmemError, match=r"ranking\.reranker"):
            client.recall("When does the pool open?")


def test_a_namespace_large_enough_for_a_vector_index_is_searched_like_any_other(tmp_path, monkeypatch):
    monkeypatch.setattr("graphmem._index.windows_table._INDEX_VECTORS_FROM", 300)
    with graphmem.open(tmp_path / "s") as client:
        client.remember_many([Observation(f"Invoice {n} is overdue.", claims=[]) for n in range(320)])
        assert len(client.recall("late bills").hits) == 10
        client.remember("The ferry leaves at noon.", tags=["mine"])
    with graphmem.open(tmp_path / "s") as client:
        assert "ferry" in client.recall("boat departure").hits[0].memory.text
        assert "ferry" in client.recall("late bills", filter=Filter(tags=["mine"])).hits[0].memory.text


def test_a_filter_on_status_applies_before_the_best_are_taken(memory, found):
    memory.remember_many([Observation(f"Invoice {n} is overdue.", claims=[]) for n in range(150)])
    memory.remember_many([Observation(f"The rent is {n} a month.", key="rent") for n in (900, 950)])
    assert found("Which invoice is overdue?", filter=Filter(status="superseded")) == ["The rent is 900 a month."]


@pytest.mark.parametrize("strategy", ["semantic", "hybrid"])
def test_a_filter_that_nothing_meets_gives_no_hits(memory, found, strategy):
    assert found("When was the printer moved in May 2024?", strategy=strategy, filter=Filter(kind="skill")) == []
