from graphmem import Observation

RESTART = "To restart fare-api: drain its traffic, restart it, and watch the health check."
ROTATE = "To rotate the certificate of gate-sync-02: issue a new one, and reload."


def found(client, task):
    return [hit.memory.text for hit in client.skills(task)]


def test_a_procedure_is_found_by_the_shape_of_the_task_not_its_names(client):
    client.remember_many(Observation(text, kind="procedure") for text in (RESTART, ROTATE))
    client.remember("We had to restart gate-sync-02 yesterday.")

    assert found(client, "restart gate-sync-02")[0] == RESTART


def test_the_steps_of_a_runbook_are_a_procedure(client, tmp_path):
    (tmp_path := tmp_path / "docs").mkdir()
    (tmp_path / "cache.md").write_text("# Cold cache\n\n1. Pause the feed.\n2. Warm the cache.\n3. Resume.\n")
    (tmp_path / "about.md").write_text("# About\n\nThe cache is warm most of the time.\n")
    client.ingest(tmp_path)

    assert [hit.memory.source[-8:] for hit in client.skills("warm a cold cache")] == ["cache.md"]


def test_the_procedure_that_helped_comes_first(client):
    client.remember_many(Observation(f"To restart it, use the {w}.", kind="procedure") for w in ("console", "script"))
    last = client.skills("restart it")[-1].memory

    for _ in range(3):
        client.feedback(last.id, helped=True)

    assert found(client, "restart it")[0] == last.text


def test_one_that_keeps_failing_ranks_lower_and_stays(client):
    id_ = client.remember(RESTART, kind="procedure").id
    before = client.skills(RESTART)[0].score

    assert {client.feedback(id_, helped=False).status for _ in range(5)} == {"active"}
    assert 0 < client.skills(RESTART)[0].score < before


def test_one_that_often_helps_survives_failures_and_a_retry_counts_once(client):
    id_ = client.remember(RESTART, kind="procedure").id
    for number, helped in enumerate([True, True, False, False, False]):
        client.feedback(id_, helped=helped, request_id=f"report-{number}")

    memory = client.feedback(id_, helped=False, request_id="report-4")

    assert (memory.helped, memory.failed, memory.status) == (2, 3, "active")


def test_a_runbook_with_no_numbered_steps_is_a_procedure(client, tmp_path):
    (tmp_path / "cold.md").write_text("# Cold cache\n\n## Mitigation\n\nPause the feed, and warm the cache.\n")
    client.ingest(tmp_path / "cold.md")

    assert [hit.memory.source for hit in client.skills("warm a cold cache")] == ["cold.md"]
